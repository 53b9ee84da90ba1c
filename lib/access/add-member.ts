import { z } from "zod";
import { PERSON_ROLES, personFor } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import { parseInput, typedLabel } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { createAccount, email, findAccount } from "./accounts";
import { enrol, manage } from "./manage";
import { newPassword, passwordLogin } from "./passwords";
import { requirePermission } from "./permissions";
import { hashToken, newToken } from "./tokens";

const INVITATION_DAYS = 7;

export const memberInput = z.object({
  email,
  name: typedLabel(100),
  role: z.enum(PERSON_ROLES),
  password: newPassword.nullish(),
});

export interface AddedMember {
  participant: string;
  invite_url?: string;
}

export async function addMember(ctx: Context, input: unknown): Promise<AddedMember> {
  requirePermission(ctx.actor.role, "manage");
  const { email, name, role, password } = parseInput(memberInput, input);
  const byOperator = ctx.actor.role === "operator";
  if (password && !byOperator) {
    throw new Problem("forbidden", "Only the operator sets a password for someone. Invite them instead.");
  }
  const login = password ? await passwordLogin(password) : undefined;
  const participant = personFor(email);

  return manage(ctx, [participant], async (draft, tx) => {
    if (draft.roleOf(participant)) throw new Problem("already_exists", `${email} is already a member.`);

    // Any admin can invite an address and take up the invitation themselves. So an account that
    // nobody has vouched for gets into another workspace only with that workspace's own link.
    const account = await findAccount(tx, email);
    let userId = account?.vouched ? account.id : undefined;
    if (!account && login) userId = (await createAccount(tx, { email, name, vouched: true }, login)).id;

    const token = userId && login ? undefined : newToken();
    const invitation = token && {
      invitationHash: hashToken(token),
      invitationExpiresAt: new Date(Date.now() + INVITATION_DAYS * 24 * 3600_000).toISOString(),
      invitedByOperator: byOperator,
    };
    await enrol(draft, tx, ctx.actor.participant, { participant, role, name, userId, ...invitation });
    return { participant, invite_url: token && `${ctx.url}/invitations/${token}` };
  });
}
