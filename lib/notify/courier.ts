import { setMaxListeners } from "node:events";
import { and, asc, eq, exists, inArray, lt, lte, type SQL, sql } from "drizzle-orm";
import type { Services } from "@/lib/context";
import { deliveries, webhooks } from "@/lib/db/schema";
import { logFault } from "@/lib/log";
import { type Attempt, type Batch, send, type WebhookRow } from "./send";

/** The pause after each failed attempt. After the last, about a day on, a message is given up. */
const RETRY_SECONDS = [5, 60, 300, 1800, 7200, 18_000, 36_000, 36_000];
/** Longer than a round can take. If a server dies in one, another starts it again after this. */
const LEASE_SECONDS = 60;
/** People get at most one message in this time. What comes meanwhile goes in the next. */
const QUIET_SECONDS = 30;
const ROUND = { messages: 20, digested: 2000 };
const KEPT_DAYS = 7;

const inSeconds = (seconds: number): SQL => sql`now() + make_interval(secs => ${seconds})`;
const isDue = and(eq(deliveries.status, "pending"), lte(deliveries.dueAt, sql`now()`));

/** Empties the outbox. Each webhook is served apart, so a slow one holds up no other. */
export class Courier {
  readonly #rounds = new Set<Promise<unknown>>();
  readonly #stopping = new AbortController();

  constructor(private readonly services: Services) {
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Takes on each webhook that has something due and that no server is sending to. */
  async start(): Promise<void> {
    const { db } = this.services;
    const due = db
      .select({ id: deliveries.id })
      .from(deliveries)
      .where(and(eq(deliveries.webhook, webhooks.id), isDue));
    const taken = await db
      .update(webhooks)
      .set({ restsUntil: inSeconds(LEASE_SECONDS) })
      .where(and(lte(webhooks.restsUntil, sql`now()`), exists(due)))
      .returning();
    for (const webhook of taken) {
      const round: Promise<unknown> = this.#serve(webhook)
        .catch(logFault)
        .finally(() => this.#rounds.delete(round));
      this.#rounds.add(round);
    }
  }

  /** Cuts short what is being sent, which then counts as a failed attempt and is repeated. */
  stop(): Promise<void> {
    this.#stopping.abort();
    return this.finish();
  }

  async finish(): Promise<void> {
    while (this.#rounds.size > 0) await Promise.all(this.#rounds);
  }

  async #serve(webhook: WebhookRow): Promise<void> {
    const { db } = this.services;
    const forPeople = webhook.format !== "json";
    const due = await db
      .select()
      .from(deliveries)
      .where(and(eq(deliveries.webhook, webhook.id), isDue))
      .orderBy(asc(deliveries.dueAt), asc(deliveries.id))
      .limit(forPeople ? ROUND.digested : ROUND.messages);
    const batches = (forPeople ? [due] : due.map((each) => [each])).filter(
      (batch): batch is Batch => batch.length > 0,
    );

    const attempts = await Promise.all(
      batches.map(async (batch) =>
        this.#record(batch, await send(this.services, webhook, batch, this.#stopping.signal)),
      ),
    );
    const delivered = attempts.every((attempt) => attempt.delivered);
    const quiet = forPeople && delivered && due.some(({ type }) => type !== "test");
    await db
      .update(webhooks)
      .set({ restsUntil: inSeconds(quiet ? QUIET_SECONDS : 0) })
      .where(eq(webhooks.id, webhook.id));
    if (delivered && due.length === ROUND.messages) await this.start();
  }

  async #record(batch: Batch, attempt: Attempt): Promise<Attempt> {
    const pause = sql`(${sql.param(RETRY_SECONDS)}::int[])[${deliveries.attempts} + 1]`;
    await this.services.db
      .update(deliveries)
      .set({
        attempts: sql`${deliveries.attempts} + 1`,
        result: attempt.result,
        status: attempt.delivered
          ? "delivered"
          : sql`case when ${pause} is null then 'failed' else 'pending' end`,
        dueAt: sql`now() + make_interval(secs => coalesce(${pause}, 0))`,
      })
      .where(
        inArray(
          deliveries.id,
          batch.map(({ id }) => id),
        ),
      );
    return attempt;
  }
}

export async function forgetOldDeliveries({ db }: Services): Promise<void> {
  await db.delete(deliveries).where(lt(deliveries.at, inSeconds(-KEPT_DAYS * 86_400)));
}
