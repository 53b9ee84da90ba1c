"use server";

import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { adoptCookies, attempt, chooseWorkspace, localPath } from "@/app/session";
import type { EntryState } from "@/components/entry/entry-form";
import { acceptInvitation } from "@/lib/access/accept-invitation";
import { signIn, signOut } from "@/lib/access/accounts";
import { setUp } from "@/lib/access/set-up";
import { sharedServices } from "@/lib/server/shared";

type Fields = Record<string, string>;

/** Signs in with whatever credentials `prepare` gives, or returns the form with the reason why not. */
async function enter(form: FormData, prepare: (fields: Fields) => Promise<Fields>): Promise<EntryState> {
  const fields = Object.fromEntries(form) as Fields;
  const outcome = await attempt(async () => signIn(sharedServices(), await prepare(fields)));
  if (!outcome.ok) return { error: outcome.message, values: { ...fields, password: "" } };
  await adoptCookies(outcome.value.headers);
  redirect(localPath(fields.next));
}

export async function signInAction(_: EntryState, form: FormData): Promise<EntryState> {
  return enter(form, async (fields) => fields);
}

export async function setUpAction(_: EntryState, form: FormData): Promise<EntryState> {
  return enter(form, async (fields) => {
    await setUp(sharedServices(), fields);
    return fields;
  });
}

export async function acceptInvitationAction(_: EntryState, form: FormData): Promise<EntryState> {
  return enter(form, async (fields) => {
    const { email, workspace } = await acceptInvitation(sharedServices(), fields);
    await chooseWorkspace(workspace);
    return { ...fields, email };
  });
}

export async function signOutAction(): Promise<never> {
  await adoptCookies(await signOut(sharedServices(), await headers()));
  redirect("/sign-in");
}
