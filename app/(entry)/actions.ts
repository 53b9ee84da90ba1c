"use server";

import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { adoptCookies, attempt, beginSession, currentVisitor, localPath } from "@/app/session";
import type { EntryState } from "@/components/entry/entry-form";
import { acceptInvitation } from "@/lib/access/accept-invitation";
import { requestResetEmail } from "@/lib/access/email-reset";
import { signIn } from "@/lib/access/passwords";
import { resetPassword } from "@/lib/access/reset-password";
import { type NewSession, signOut } from "@/lib/access/sessions";
import { setUp } from "@/lib/access/set-up";
import { beginSignOn } from "@/lib/access/single-sign-on";
import type { Visitor } from "@/lib/context";
import { sharedServices } from "@/lib/server/shared";

type Fields = Record<string, string>;

/** Runs a form's operation, which says where to go next, or returns the form with the reason why not. */
async function submit(
  form: FormData,
  operation: (visitor: Visitor, fields: Fields) => Promise<string>,
): Promise<EntryState> {
  const fields = Object.fromEntries(form) as Fields;
  const outcome = await attempt(async () => operation(await currentVisitor(), fields));
  if (!outcome.ok) return { error: outcome.message, values: { ...fields, password: "" } };
  redirect(outcome.value);
}

function enter(
  form: FormData,
  operation: (visitor: Visitor, fields: Fields) => Promise<NewSession>,
): Promise<EntryState> {
  return submit(form, async (visitor, fields) => {
    await beginSession(await operation(visitor, fields));
    return localPath(fields.next);
  });
}

export async function signInAction(_: EntryState, form: FormData): Promise<EntryState> {
  return enter(form, signIn);
}

export async function setUpAction(_: EntryState, form: FormData): Promise<EntryState> {
  return enter(form, setUp);
}

export async function acceptInvitationAction(_: EntryState, form: FormData): Promise<EntryState> {
  return enter(form, acceptInvitation);
}

export async function resetPasswordAction(_: EntryState, form: FormData): Promise<EntryState> {
  return enter(form, resetPassword);
}

export async function requestResetAction(_: EntryState, form: FormData): Promise<EntryState> {
  return submit(form, async (visitor, fields) => {
    await requestResetEmail(visitor, fields);
    return "/reset-password?sent=true";
  });
}

export async function signOnAction(_: EntryState, form: FormData): Promise<EntryState> {
  return submit(form, async (visitor, fields) => {
    const { url, headers } = await beginSignOn(visitor, fields);
    await adoptCookies(headers);
    return url;
  });
}

export async function signOutAction(): Promise<never> {
  await adoptCookies(await signOut(sharedServices(), await headers()));
  redirect("/sign-in");
}
