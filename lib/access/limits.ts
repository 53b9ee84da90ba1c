import {
  type RateLimiterAbstract,
  RateLimiterMemory,
  RateLimiterPostgres,
  type RateLimiterRes,
} from "rate-limiter-flexible";
import type { Services, Visitor } from "@/lib/context";
import type { Database } from "@/lib/db/client";
import { Problem, unlessRefused } from "@/lib/problem";
import { deriveSecret, tokensMatch } from "./tokens";

const WINDOW_SECONDS = 15 * 60;

/** What is allowed in one window, by all replicas together. */
export const ALLOWED = {
  guessesAtAccountFromAddress: 10,
  guessesAtAccountFromItsBrowsers: 10,
  guessesAtAccount: 50,
  guessesFromAddress: 200,
  resetEmailsToAccount: 3,
  resetEmailsFromAddress: 30,
};

type Counter = keyof typeof ALLOWED;
type Charge = [Counter, subject: string];
export type Limits = Record<Counter | "keyRequests", RateLimiterAbstract>;

export function createLimits({ $client }: Database, keyRequestsPerSecond: number): Limits {
  // The library expects node-postgres, of which it uses only this much.
  const storeClient = {
    async query({ text, values }: { text: string; values: (string | number)[] }) {
      const rows = await $client.unsafe(text, values);
      return { rows, rowCount: rows.count };
    },
  };
  const store = { storeClient, storeType: "pool", tableName: "rate_limits", tableCreated: true };
  const shared = Object.entries(ALLOWED).map(([keyPrefix, points]) => [
    keyPrefix,
    new RateLimiterPostgres({ ...store, keyPrefix, points, duration: WINDOW_SECONDS }),
  ]);
  // In memory: a write for each request would cost more than most requests do.
  const keyRequests = new RateLimiterMemory({ points: keyRequestsPerSecond, duration: 1 });
  return { ...Object.fromEntries(shared), keyRequests };
}

export function countKeyRequest({ limits: { keyRequests } }: Services, credential: string): Promise<unknown> {
  return keyRequests.consume(credential).catch(() => {
    throw new Problem("rate_limited", `A key may make ${keyRequests.points} requests a second.`, 1);
  });
}

/** What a browser keeps once it has signed in. It proves nothing, and only spares it strangers' limits. */
export function browserMark({ secret }: Services, email: string): string {
  return deriveSecret(secret, `a browser of ${email}`);
}

/** Counts a guess before it is checked, so that many at once gain nothing. Returns how to take it back. */
export async function countGuess(visitor: Visitor, email: string): Promise<() => Promise<unknown>> {
  const { address, mark = "" } = visitor.browser;
  const refund =
    tokensMatch(mark, browserMark(visitor, email)) &&
    (await charge(visitor, [["guessesAtAccountFromItsBrowsers", email]]).catch(unlessRefused));
  if (refund) return refund;
  // The account's own count comes last, so that no one address can use it up.
  return charge(visitor, [
    ["guessesFromAddress", address],
    ["guessesAtAccountFromAddress", `${email} ${address}`],
    ["guessesAtAccount", email],
  ]);
}

export async function countResetEmail(visitor: Visitor, email: string): Promise<void> {
  await charge(visitor, [
    ["resetEmailsFromAddress", visitor.browser.address],
    ["resetEmailsToAccount", email],
  ]);
}

async function charge({ limits, secret }: Services, charges: Charge[]): Promise<() => Promise<unknown>> {
  // Hashed, so that the table is no record of who tried to sign in, and from where.
  const counts = charges.map(([counter, subject]) => ({
    limiter: limits[counter],
    key: deriveSecret(secret, `count ${subject}`),
  }));
  for (const { limiter, key } of counts) await limiter.consume(key).catch(refuse);
  return () => Promise.all(counts.map(({ limiter, key }) => limiter.reward(key)));
}

function refuse(reason: RateLimiterRes | Error): never {
  if (reason instanceof Error) throw reason;
  const seconds = Math.max(1, Math.ceil(reason.msBeforeNext / 1000));
  const wait = seconds > 60 ? `${Math.ceil(seconds / 60)} minutes` : "a minute";
  throw new Problem("rate_limited", `Too many attempts. Try again in ${wait}.`, seconds);
}
