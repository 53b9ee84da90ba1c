import { sql } from "drizzle-orm";
import { z } from "zod";
import { OPERATOR, personFor } from "@/lib/chap/envelope";
import type { Services } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { users } from "@/lib/db/schema";
import { parseInput, typedLabel } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { createAccount, email } from "./accounts";
import { openChain, workspaceIdFor } from "./create-workspace";
import { enrol } from "./manage";
import { chosenLogin } from "./passwords";
import { type NewSession, openSession } from "./sessions";
import { deriveSecret, tokensMatch } from "./tokens";

const setUpInput = z.object({
  token: z.string(),
  name: typedLabel(100),
  email,
  workspace: z.string(),
});

/** The link that creates the first admin. It works only while the server has no accounts at all. */
export async function setUpLink({ db, url, secret }: Services): Promise<string | undefined> {
  return (await hasAccounts(db)) ? undefined : `${url}/set-up/${tokenFor(secret)}`;
}

export async function isSetUpOpen({ db, secret }: Services, token: string): Promise<boolean> {
  return tokensMatch(token, tokenFor(secret)) && !(await hasAccounts(db));
}

export async function setUp(services: Services, input: unknown): Promise<NewSession> {
  const { token, name, ...first } = parseInput(setUpInput, input);
  const spent = new Problem("not_found", "This link is not valid, or has already been used.");
  if (!(await isSetUpOpen(services, token))) throw spent;
  const login = await chosenLogin(services, input);
  const author = { workspace: workspaceIdFor(first.workspace), participant: OPERATOR, credential: "set-up" };

  return services.ledger.found(author, async (draft, tx) => {
    // Two people with the link must not both become the first admin.
    await tx.execute(sql`lock table ${users} in exclusive mode`);
    if (await hasAccounts(tx)) throw spent;
    const account = await createAccount(tx, { email: first.email, name, vouched: true }, login);
    openChain(draft, OPERATOR);
    await enrol(draft, tx, OPERATOR, {
      participant: personFor(first.email),
      role: "admin",
      name,
      userId: account.id,
    });
    return openSession(tx, account);
  });
}

function tokenFor(secret: string): string {
  return deriveSecret(secret, "set-up");
}

async function hasAccounts(db: Queryable): Promise<boolean> {
  return (await db.select({ id: users.id }).from(users).limit(1)).length > 0;
}
