// How long the server takes over each page, query and file that people read.
import { startOfLast } from "@/components/insights/address";
import type { QueryData, QueryInput, QueryName } from "@/lib/api/queries";
import type { EntryFilterInput } from "@/lib/audit/entry-filter";
import type { InsightsFilter } from "@/lib/insights/get-insights";
import type { MemoryFilters } from "@/lib/memory/list-memories";
import type { Verdict } from "@/lib/proof/verdict";
import type { QueueFilters } from "@/lib/reviews/list-queue";
import { millisecondsOf, report, reportP95 } from "./support/measure";
import type { Stage } from "./support/stage";
import { visit, withBrowser } from "./support/visit";

const PAGES = [
  "/reviews",
  "/reviews?view=history",
  "/chain",
  "/insights",
  "/insights?since=",
  "/memory",
  "/settings",
];
const AGENT = "agent:billing";

/** A signed-in person's reads, with no browser to share the cores with. */
interface Reader {
  runs: number;
  get(path: string): Promise<Response>;
  ask<Name extends QueryName>(name: Name, input?: QueryInput<Name>): Promise<QueryData<Name>>;
}

export async function measureReading(stage: Stage): Promise<void> {
  const reader = await readerOf(stage);
  for (const path of PAGES) {
    await reportP95(`Page ${path}`, reader.runs, async () => (await reader.get(path)).arrayBuffer());
  }
  const words = await searchWords(reader);
  await measureDesk(reader, words);
  await measureExplorer(reader, words);
  await measureInsights(reader);
  await measureMemory(reader, words);
  await measureProofs(stage, reader);
}

async function readerOf(stage: Stage): Promise<Reader> {
  const cookies = await withBrowser(async (browser) => (await visit(browser, stage)).context().cookies());
  const headers = {
    cookie: cookies.map(({ name, value }) => `${name}=${value}`).join("; "),
    authorization: `Bearer ${stage.person.key}`,
  };
  const get = async (path: string): Promise<Response> => {
    const response = await fetch(stage.url + path, { headers, redirect: "error" });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response;
  };
  return {
    runs: stage.quick ? 3 : 20,
    get,
    async ask(name, input) {
      const query = new URLSearchParams({ input: JSON.stringify(input ?? {}) });
      return (await get(`/api/dashboard/${stage.workspace}/${name}?${query}`)).json();
    },
  };
}

/** By what they stand for. The rare one is from the oldest refund, so a search must go all the way back. */
async function searchWords({ ask }: Reader): Promise<[what: string, q: string][]> {
  const [refund] = (await ask("queue", { view: "history", order: "oldest", tool: "issue_refund" })).items;
  const { artefact } = await ask("review", { id: refund?.id ?? "" });
  return [
    ["a common word", "invoice"],
    ["a rare word", String(artefact.args.order)],
    ["an absent word", "nowhere"],
    ["two absent words", "zebra crossing"],
    ["an absent word in Cyrillic", "Нигде"],
    ["an absent word of three letters", "qux"],
  ];
}

async function measureDesk({ ask, runs }: Reader, words: [string, string][]): Promise<void> {
  for (const name of ["status", "filterChoices", "tags"] as const) {
    await reportP95(`Desk: ${name}`, runs, () => ask(name));
  }
  const { items } = await ask("queue");
  for (const name of ["review", "background"] as const) {
    await reportP95(`Desk: ${name}`, runs, (run) => ask(name, { id: items[run]?.id ?? "" }));
  }
  await reportP95("Desk: bulk", runs, () => ask("bulk", { tool: "send_email" }));

  const filters: [string, QueueFilters][] = [
    ["all", {}],
    ["by agent and risk", { agent: AGENT, risk: "high" }],
    ["by a filter that nothing matches", { tool: "send_email", risk: "high" }],
    ["over a day old", { age: "1440" }],
    ...words.map(([what, q]): [string, QueueFilters] => [what, { q }]),
  ];
  for (const view of ["pending", "history"]) {
    for (const [what, filter] of filters) {
      await reportP95(`Desk, ${view}: ${what}`, runs, () => ask("queue", { ...filter, view }));
    }
  }
}

async function measureExplorer({ ask, runs }: Reader, words: [string, string][]): Promise<void> {
  const filters: [string, EntryFilterInput][] = [
    ["all", {}],
    ["by method", { method: "task.create" }],
    ["by agent, over half a year", { agent: AGENT, until: startOfLast(180), since: startOfLast(360) }],
    ["by tool, decision and wait", { tool: "send_email", decision: "edit", by: "person", wait: "1m-5m" }],
    ["by a rare tag", { tag: "irreversible" }],
    ["by a filter that nothing matches", { tool: "run_shell", path: "amount" }],
    ...words.map(([what, q]): [string, EntryFilterInput] => [what, { q }]),
    ["an absent word, by agent", { agent: AGENT, q: "nowhere" }],
  ];
  for (const [what, filter] of filters) {
    // As the page does, it asks on until the list is full or the chain ends.
    await reportP95(`Chain: ${what}`, runs, async () => {
      for (
        let [found, cursor]: [number, number | null | undefined] = [0, undefined];
        found < 100 && cursor !== null;
      ) {
        const page: QueryData<"entries"> = await ask("entries", { ...filter, cursor });
        [found, cursor] = [found + page.items.length, page.next];
      }
    });
    if (!filter.q) await reportP95(`Chain, counting: ${what}`, runs, () => ask("matches", filter));
  }
  await reportP95("Chain: entryChoices", runs, () => ask("entryChoices"));
  await reportP95("Chain: an entry and its story", runs, (run) => ask("entry", { seq: 1000 * (run + 1) }));
}

async function measureInsights({ ask, runs }: Reader): Promise<void> {
  const filters: [string, InsightsFilter][] = [
    ["30 days", { since: startOfLast(30) }],
    ["all time", {}],
    ["one agent, over half a year", { agent: AGENT, until: startOfLast(180), since: startOfLast(360) }],
    ["one agent's use of one tool", { agent: AGENT, tool: "send_email" }],
  ];
  for (const [what, filter] of filters)
    await reportP95(`Insights: ${what}`, runs, () => ask("insights", filter));
}

async function measureMemory({ ask, runs }: Reader, words: [string, string][]): Promise<void> {
  const filters: [string, MemoryFilters][] = [
    ["all", {}],
    ["by agent", { agent: AGENT }],
    ["by a filter that nothing matches", { origin: "note" }],
    ["retired", { view: "retired" }],
    ...words.slice(0, 3).map(([what, q]): [string, MemoryFilters] => [what, { q }]),
  ];
  for (const [what, filter] of filters)
    await reportP95(`Memory: ${what}`, runs, () => ask("memories", filter));
  await reportP95("Memory: memoryChoices", runs, () => ask("memoryChoices"));
}

async function measureProofs({ quick }: Stage, { ask, get, runs }: Reader): Promise<void> {
  const { items } = await ask("queue", { view: "history", order: "oldest" });
  const receipt = async (run: number) => (await get(`/api/v1/reviews/${items[run]?.id}/receipt`)).text();
  await reportP95("Receipt", runs, receipt);

  const { length } = (await ask("seal")).head;
  const reportRate = async (what: string, work: () => Promise<unknown>): Promise<void> =>
    report(what, length / ((await millisecondsOf(work)) / 1000), "entries/s");
  const verify = async (query: string): Promise<void> => {
    const verdict: Verdict = await (await get(`/api/v1/chain/verify${query}`)).json();
    if (!verdict.ok) throw new Error(verdict.reason);
  };
  if (!quick) await verify("");
  await reportRate("Verify on the server: links, times, signature and tree", () => verify(""));
  await reportRate("Verify on the server in full: replay and tables too", () => verify("?full=true"));
  await reportRate("Export", async () =>
    (await get("/api/v1/chain/export")).body?.pipeTo(new WritableStream()),
  );
}
