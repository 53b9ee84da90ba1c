import { notFound, redirect } from "next/navigation";
import type { NextRequest } from "next/server";
import { adoptCookies, attempt, beginSession, localPath } from "@/app/session";
import { admit, type Intent, type SignOnRefusal } from "@/lib/access/single-sign-on";
import { sharedServices } from "@/lib/server/shared";

/** Where the provider sends a person back. */
export async function GET({ nextUrl, headers }: NextRequest): Promise<never> {
  const services = sharedServices();
  if (!services.oidc) notFound();
  const answer = await services.oidc
    .finish(Object.fromEntries(nextUrl.searchParams), headers)
    .catch(() => {});
  if (!answer) goBack({}, "failed");
  const { identity, intent } = answer;
  await adoptCookies(answer.headers);
  if (!identity) goBack(intent, "failed");

  const outcome = await attempt(() => admit(services, identity, intent));
  const admitted = outcome.ok ? outcome.value : "failed";
  if (typeof admitted === "string") goBack(intent, admitted);
  await beginSession(admitted);
  redirect(localPath(intent.next));
}

/** With a code and not a sentence, so that no link can put words on our page. */
function goBack({ token, next }: Intent, sso: SignOnRefusal): never {
  if (token) redirect(`/invitations/${encodeURIComponent(token)}?sso=${sso}`);
  redirect(`/sign-in?${new URLSearchParams({ sso, next: localPath(next) })}`);
}
