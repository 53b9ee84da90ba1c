// Holds what agents and reviewers were told against the chain as it is afterwards.
import type { Choice, Notes, Payment } from "./load";

export interface Envelope {
  method: string;
  params: {
    from: string;
    task_id?: string;
    output?: { tool: string; args: Payment };
    diff?: { value: unknown }[];
  };
}

export interface Evidence extends Notes {
  chain: Envelope[];
  /** Each server's answer to a full verification, which also fails if the alarm is raised. */
  verdicts: { ok: boolean; reason?: string }[];
}

const METHODS: Record<Choice, string> = {
  approve: "decide.approve",
  edit: "decide.override",
  deny: "decide.reject",
};

/** Every broken promise, in words. */
export function check({ calls, decisions, runs, chain, verdicts }: Evidence): string[] {
  const opened = groupBy(chain, ({ params: { output } }) => output?.tool === "pay" && output.args.ref);
  const decided = groupBy(chain, ({ method, params }) => method.startsWith("decide.") && params.task_id);
  const claimed = groupBy(chain, ({ method, params }) => method === "countersign.claim" && params.task_id);
  const ran = groupBy(runs, (run) => run.ref);

  function faultOfCall({ review, end }: Notes["calls"][number], ref: number): string | undefined {
    const ids = opened(ref).map(({ params }) => params.task_id);
    const [id] = ids;
    if (ids.length !== 1) return `is on the chain ${ids.length} times`;
    if (review && review !== id) return "was acknowledged as another review";
    if (end !== "ran" && end !== "denied") return end ?? "never ended";
    if (decided(id).length !== 1) return `has ${decided(id).length} decisions`;

    const { method, params } = decided(id)[0] as Envelope;
    const [run] = ran(ref);
    if (method === METHODS.deny) return run && "ran although it was denied";
    if (!run || ran(ref).length > 1) return `ran ${ran(ref).length} times`;
    if (!run.sanctioned) return "ran before anyone approved it";
    if (run.amount !== (params.diff?.[0]?.value ?? opened(ref)[0]?.params.output?.args.amount))
      return "ran with arguments that were not approved";
    if (claimed(id).length !== 1) return `has ${claimed(id).length} claims`;
  }

  const acknowledged = groupBy(decisions, (decision) => decision.review);
  const isRecorded = ({ review, by, choice }: Notes["decisions"][number]) =>
    acknowledged(review).length === 1 &&
    decided(review).some(({ method, params }) => method === METHODS[choice] && params.from === by);

  return [
    ...verdicts.filter(({ ok }) => !ok).map(({ reason }) => `The chain does not verify: ${reason}`),
    ...calls.flatMap((call, ref) => {
      const fault = faultOfCall(call, ref);
      return fault ? `Call ${ref} ${fault}` : [];
    }),
    ...decisions
      .filter((decision) => !isRecorded(decision))
      .map(
        ({ review, by }) => `The decision of ${by} on ${review} was acknowledged, but does not stand alone`,
      ),
  ];
}

function groupBy<T>(items: T[], keyOf: (item: T) => unknown): (key: unknown) => T[] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return (key) => groups.get(key) ?? [];
}
