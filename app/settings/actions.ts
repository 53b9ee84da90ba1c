"use server";

import { act, beginSession, currentVisitor } from "@/app/session";
import { type AddedMember, addMember } from "@/lib/access/add-member";
import { removeMember, setRole } from "@/lib/access/change-member";
import { createWorkspace, workspaceIdFor } from "@/lib/access/create-workspace";
import { createKey, revokeKey } from "@/lib/access/keys";
import { changePassword } from "@/lib/access/passwords";
import { parseJson } from "@/lib/json/parse";
import { createWebhook, deleteWebhook, testWebhook } from "@/lib/notify/webhooks";
import { type PolicyPreview, previewPolicy } from "@/lib/policy/preview-policy";
import { setPolicy } from "@/lib/policy/set-policy";
import { resumeReleases, stopReleases } from "@/lib/policy/stop-releases";
import type { Outcome } from "@/lib/problem";

type Fields = Record<string, string>;

export async function inviteAction(workspace: string, fields: Fields): Promise<Outcome<AddedMember>> {
  return act(workspace, (ctx) => addMember(ctx, fields));
}

export async function setRoleAction(workspace: string, fields: Fields): Promise<Outcome<void>> {
  return act(workspace, (ctx) => setRole(ctx, fields));
}

export async function removeMemberAction(workspace: string, fields: Fields): Promise<Outcome<void>> {
  return act(workspace, (ctx) => removeMember(ctx, fields));
}

export async function createKeyAction(
  workspace: string,
  fields: { participant: string; relay?: boolean },
): Promise<Outcome<{ key: string }>> {
  return act(workspace, (ctx) => createKey(ctx, fields));
}

export async function revokeKeyAction(workspace: string, fields: Fields): Promise<Outcome<void>> {
  return act(workspace, (ctx) => revokeKey(ctx, fields));
}

export async function createWorkspaceAction(
  workspace: string,
  { name = "" }: Fields,
): Promise<Outcome<{ id: string }>> {
  return act(workspace, (ctx) => createWorkspace(ctx, { id: workspaceIdFor(name) }));
}

export async function changePasswordAction(workspace: string, fields: Fields): Promise<Outcome<void>> {
  return act(workspace, async (ctx) =>
    beginSession(await changePassword({ ...ctx, ...(await currentVisitor()) }, fields)),
  );
}

/** Rules travel as JSON text, so that the numbers in their conditions keep their digits. */
export async function previewRulesAction(
  workspace: string,
  policyJson: string,
): Promise<Outcome<PolicyPreview>> {
  return act(workspace, (ctx) => previewPolicy(ctx, parseJson(policyJson)));
}

/** Returns the digest of the rules that are now in force. */
export async function saveRulesAction(workspace: string, policyJson: string): Promise<Outcome<string>> {
  return act(workspace, async (ctx) => (await setPolicy(ctx, parseJson(policyJson))).digest);
}

export async function stopAction(workspace: string, fields: Fields): Promise<Outcome<void>> {
  return act(workspace, (ctx) => stopReleases(ctx, fields));
}

export async function resumeAction(workspace: string): Promise<Outcome<void>> {
  return act(workspace, resumeReleases);
}

export async function createWebhookAction(
  workspace: string,
  form: object,
): Promise<Outcome<{ id: string; secret?: string }>> {
  return act(workspace, (ctx) => createWebhook(ctx, form));
}

export async function testWebhookAction(workspace: string, fields: Fields): Promise<Outcome<void>> {
  return act(workspace, (ctx) => testWebhook(ctx, fields));
}

export async function deleteWebhookAction(workspace: string, fields: Fields): Promise<Outcome<void>> {
  return act(workspace, (ctx) => deleteWebhook(ctx, fields));
}
