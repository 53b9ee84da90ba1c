// People with accounts, and their browsers, for the tests that run on the database.
import { acceptInvitation } from "@/lib/access/accept-invitation";
import { authenticateSession } from "@/lib/access/authenticate";
import { signIn } from "@/lib/access/passwords";
import { cookieFor } from "@/lib/access/sessions";
import { newId } from "@/lib/access/tokens";
import { caller, operator, services } from "./workspace";

export const PASSWORD = "correct horse battery";

export const newEmail = () => `${newId("p")}@example.org`;
export const tokenOf = (link: string) => link.split("/").at(-1);

/** A browser at an address of its own. */
export function visitor(browser = {}, on = services) {
  return { ...on, browser: { address: newId("address"), ...browser } };
}

export async function cookieOf(session) {
  const set = (await cookieFor(services, session)).getSetCookie();
  return set.map((each) => each.split(";")[0]).join("; ");
}

/** Undefined once the session has ended. */
export async function workspacesIn(session) {
  const found = await authenticateSession(services, new Headers({ cookie: await cookieOf(session) }));
  return found?.actors.map((actor) => actor.workspace);
}

/** An admin's invitation, as its token. */
export async function invite(ws, email: string) {
  const { body } = await ws.admin.post(`${ws.base}/members`, { email, name: "Pat", role: "reviewer" });
  return tokenOf(body.invite_url);
}

/** A member who is signed in and has a key. Unless `vouched`, the account may be anyone's. */
export async function addPerson(ws, { vouched = true } = {}) {
  const [email, password] = [newEmail(), PASSWORD];
  const participant = `human:${email}`;
  if (vouched) await operator.post(`${ws.base}/members`, { email, name: "Pat", role: "reviewer", password });
  const session = vouched
    ? await signIn(visitor(), { email, password })
    : await acceptInvitation(visitor(), { token: await invite(ws, email), password });
  const { key } = (await operator.post(`${ws.base}/keys`, { participant })).body;
  return { email, participant, session, api: caller(key) };
}
