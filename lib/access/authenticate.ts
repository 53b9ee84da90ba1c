import { and, asc, eq, sql } from "drizzle-orm";
import { OPERATOR, type PersonRole } from "@/lib/chap/envelope";
import type { Actor, Services } from "@/lib/context";
import { lookup } from "@/lib/db/lookup";
import { keys, members } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";
import { hashToken, tokensMatch } from "./tokens";

const holderOfKey = lookup({
  prepare: (db, isAsked) =>
    db
      .select({
        key: { id: keys.id, hash: keys.hash, relay: keys.relay },
        member: { workspace: members.workspace, participant: members.participant, role: members.role },
      })
      .from(keys)
      .innerJoin(
        members,
        and(eq(members.workspace, keys.workspace), eq(members.participant, keys.participant)),
      )
      .where(isAsked(keys.hash))
      .prepare("holder_of_key"),
  keyOf: (row) => row.key.hash,
});

/** The operator belongs to no workspace, and acts in whichever one a call names. */
export function operatorIn(workspace: string): Actor {
  return { workspace, participant: OPERATOR, role: "operator", credential: "operator" };
}

export async function authenticateKey(services: Services, key: string): Promise<Actor> {
  if (services.operatorKey && tokensMatch(key, services.operatorKey)) return operatorIn("");
  const [holder] = await holderOfKey(services.db, hashToken(key));
  if (!holder) throw new Problem("unauthenticated", "This key is unknown, or has been revoked.");
  return { ...holder.member, relay: holder.key.relay, credential: `key:${holder.key.id}` };
}

export interface Session {
  user: NonNullable<Actor["user"]>;
  /** Who this person is in each of their workspaces. */
  actors: (Actor & { role: PersonRole })[];
}

export async function authenticateSession(
  services: Services,
  headers: Headers,
): Promise<Session | undefined> {
  const found = await services.auth.api.getSession({ headers });
  if (!found) return undefined;
  const user = { id: found.user.id, name: found.user.name, email: found.user.email };
  const memberships = await services.db
    .select({
      workspace: members.workspace,
      participant: members.participant,
      role: sql<PersonRole>`${members.role}`,
    })
    .from(members)
    .where(eq(members.userId, user.id))
    .orderBy(asc(members.workspace));
  const credential = `session:${found.session.id}`;
  return { user, actors: memberships.map((membership) => ({ ...membership, credential, user })) };
}

export function actorIn(session: Session | undefined, workspace: string): Actor {
  if (!session) throw new Problem("unauthenticated", "You are signed out. Sign in again.");
  const actor = session.actors.find((each) => each.workspace === workspace);
  if (!actor) throw new Problem("not_found", "You are not a member of this workspace.");
  return actor;
}
