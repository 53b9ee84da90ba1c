import type { Services, Visitor } from "@/lib/context";
import { parseInput } from "@/lib/input";
import { logFault } from "@/lib/log";
import { sendMail } from "@/lib/notify/mail";
import type { MailServer } from "@/lib/notify/settings";
import { Problem } from "@/lib/problem";
import { countResetEmail } from "./limits";
import { findPassword, requirePasswords } from "./passwords";
import { issueLink, resetInput } from "./reset-password";

/** Answers before it looks for the account, so that neither its words nor its timing tell if there is one. */
export async function requestResetEmail(visitor: Visitor, input: unknown): Promise<void> {
  requirePasswords(visitor);
  const { smtp } = visitor.notify;
  if (!smtp) throw new Problem("forbidden", "This server sends no email. Ask its operator for a reset link.");
  const { email } = parseInput(resetInput, input);
  await countResetEmail(visitor, email);
  setImmediate(() => mailLink(visitor, smtp, email).catch(logFault));
}

async function mailLink(services: Services, smtp: MailServer, to: string): Promise<void> {
  // An account that only its provider signs in must not gain a password that gets around the provider.
  const stored = await findPassword(services.db, to);
  if (!stored) return;
  const { reset_url } = await issueLink(services, stored.account, "email");
  await sendMail(smtp, {
    to,
    subject: "Reset your Countersign password",
    text: `Choose a new password with this link. It works once, for an hour.\n\n${reset_url}\n\nIf you did not ask for it, ignore this message: your password has not changed.\n`,
  });
}
