import { asc, eq, sql } from "drizzle-orm";
import { OPERATOR, type PersonRole, type Role } from "@/lib/chap/envelope";
import type { Actor, Services } from "@/lib/context";
import { KEYS, lookup } from "@/lib/db/lookup";
import { members } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";
import { hashToken, tokensMatch } from "./tokens";

const holderOfKey = lookup<{
  id: string;
  relay: boolean;
  workspace: string;
  participant: string;
  role: Role;
}>(sql`
  select hash as key, id, relay, workspace, participant, role
  from keys join members using (workspace, participant) where hash = any(${KEYS})`);

/** The operator belongs to no workspace, and acts in whichever one a call names. */
export function operatorIn(workspace: string): Actor {
  return { workspace, participant: OPERATOR, role: "operator", credential: "operator" };
}

export async function authenticateKey(services: Services, key: string): Promise<Actor> {
  if (services.operatorKey && tokensMatch(key, services.operatorKey)) return operatorIn("");
  const [holder] = await holderOfKey(services.db, hashToken(key));
  if (!holder) throw new Problem("unauthenticated", "This key is unknown, or has been revoked.");
  const { id, workspace, participant, role, relay } = holder;
  return { workspace, participant, role, relay, credential: `key:${id}` };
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
