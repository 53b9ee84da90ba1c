import type { SQL } from "drizzle-orm";
import { and, eq } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Actor } from "@/lib/context";
import { withoutVersion } from "@/lib/db/memories";
import type { captureStreams, captures, memories } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";

/** One agent's memories and captures in one scope. */
export interface Shelf {
  workspace: string;
  agent: string;
  scope: string;
}

/** Which memories a search goes through. With an agent, they are its own and the shared ones. */
export type Reach = Pick<Shelf, "workspace"> & Partial<Shelf>;

/** The only shelf in this scope that the caller can add to. */
export function ownShelf({ workspace, participant, role, relay }: Actor, scope: string): Shelf {
  if (role !== "agent" || relay) throw new Problem("forbidden", "Only agents add to memory.");
  return { workspace, agent: withoutVersion(participant), scope };
}

/** The key settles whose memories are recalled. The scope only selects among them. */
export function reachOf(actor: Actor, scope: string): Reach {
  requirePermission(actor.role, "readCalls");
  if (actor.relay) throw new Problem("forbidden", "A relay key only records, through /chap.");
  return actor.role === "agent" ? ownShelf(actor, scope) : { workspace: actor.workspace, scope };
}

export function onShelf(
  table: typeof memories | typeof captures | typeof captureStreams,
  { workspace, agent, scope }: Shelf,
): SQL | undefined {
  return and(eq(table.workspace, workspace), eq(table.agent, agent), eq(table.scope, scope));
}
