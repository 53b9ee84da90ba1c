// How often the right precedent is in an agent's packet, beside Postgres's own ranking, and how long recall takes.
// After `npm run build`: npx tsx bench/recall/run.ts [--tuning] [--memories N]
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import postgres from "postgres";
import { startTestPostgres } from "@/test/postgres";
import { createWorkspace } from "@/test/served-workspace";
import { launchServer } from "@/test/server";
import { background, type Correction } from "./background";

type Case = Correction & { prompt: string; reviewId?: string };

const { values: options } = parseArgs({
  options: { tuning: { type: "boolean" }, memories: { type: "string", default: "100000" } },
});
const read = (file: string): string => readFileSync(new URL(file, import.meta.url), "utf8");
const descriptions: Record<string, string> = JSON.parse(read("tools.json"));
const tools = Object.fromEntries(
  Object.entries(descriptions).map(([name, description]) => [name, { description }]),
);
const halves = (options.tuning ? ["tuning"] : ["tuning", "held-out"]).map((name) => {
  const lines = read(`${name}.jsonl`).trim().split("\n");
  return { name, cases: lines.map((line): Case => JSON.parse(line)) };
});
const cases = halves.flatMap((half) => half.cases);
const others = [...background(Number(options.memories) - cases.length, 1)];

const database = await startTestPostgres();
if (!database) throw new Error("This needs a Postgres server.");
const sql = postgres(database.url, { onnotice: () => {} });
const server = await launchServer({ env: { DATABASE_URL: database.url } });
const ws = await createWorkspace(server.url);
const sam = await ws.addPerson("sam");

/** Has a person make each correction, through the API. */
async function correct(corrections: (Correction & Pick<Case, "reviewId">)[]): Promise<void> {
  for (let start = 0; start < corrections.length; start += 200) {
    const some = corrections.slice(start, start + 200);
    const approvals = some.map(({ tool, args }, i) => ({ tool_name: tool, args, tool_call_id: `c${i}` }));
    const { reviews } = await ws.agent.json("POST", "/requests", { approvals, tools });
    await Promise.all(
      some.map((correction, i) => {
        const { edited: args, rationale, tags } = correction;
        correction.reviewId = reviews[i].id;
        return sam.decide(reviews[i], { decision: args ? "edit" : "deny", args, rationale, tags });
      }),
    );
  }
}

async function packetFor(query: string): Promise<string> {
  const response = await fetch(`${server.url}/api/memory/v1/context/prepare`, {
    method: "POST",
    headers: { authorization: `Bearer ${ws.agent.key}` },
    body: JSON.stringify({ scope_id: "default", query }),
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()).content ?? "";
}

/** The top eight by `ts_rank`, with any of the prompt's words counting as a match. */
async function postgresPicks(prompt: string): Promise<string> {
  const rows = await sql`
    select review_id from plain, cast(replace(plainto_tsquery('english', ${prompt})::text, ' & ', ' | ') as tsquery) as query
    where words @@ query order by ts_rank(words, query) desc limit 8`;
  return rows.map((row) => row.review_id).join();
}

async function report(label: string, recall: (prompt: string) => Promise<string>): Promise<void> {
  const times: number[] = [];
  for (const { name, cases } of halves) {
    let found = 0;
    for (const { prompt, reviewId = "?" } of cases) {
      const start = performance.now();
      if ((await recall(prompt)).includes(reviewId)) found++;
      times.push(performance.now() - start);
    }
    console.log(`${label}, ${name}: ${found} of ${cases.length}`);
  }
  const at = (share: number) => times.sort((a, b) => a - b)[Math.floor(times.length * share)]?.toFixed(1);
  console.log(`${label}: ${at(0.5)} ms median, ${at(0.95)} ms p95`);
}

try {
  // The cases are the oldest, so that no tie goes their way.
  await correct(cases);
  await correct(others.splice(0, 10_000 - cases.length));
  await report("10,000 memories", packetFor);
  await sql`create table plain as
    select review_id, to_tsvector('english', concat_ws(' ', text::json #>> '{}', ${JSON.stringify(descriptions)}::text::json ->> tool)) as words
    from memories`;
  await report("10,000 memories, by ts_rank", postgresPicks);

  if (others.length > 0) {
    await correct(others);
    await report(`${Number(options.memories).toLocaleString("en")} memories`, packetFor);
  }
} finally {
  await Promise.all([server.remove(), sql.end()]);
  await database.stop();
}
