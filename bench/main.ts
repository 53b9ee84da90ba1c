// npm run bench [-- --quick] [--database URL] [PART…]: see docs/performance.md.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { CHAP_VERSIONS, installPython } from "@/scripts/python.js";
import { startTestPostgres } from "@/test/postgres";
import { measureBrowser } from "./browser";
import { measureClients } from "./clients";
import { measureReading } from "./reading";
import { millisecondsOf, report } from "./support/measure";
import { castFor, type Stage, seedOnce, serveFrom } from "./support/stage";
import { cyclesPerSecond, measureWriting } from "./writing";

const PARTS: Record<string, (stage: Stage) => Promise<void>> = {
  reference: measureReference,
  // Before anything adds to the seeded chain.
  reading: measureReading,
  browser: measureBrowser,
  cycles: measureCycles,
  writing: measureWriting,
  clients: measureClients,
  embedded: measureEmbedded,
};

async function measureReference(): Promise<void> {
  for (const version of CHAP_VERSIONS) {
    const env = { ...process.env, PYTHONPATH: `.venv/chap-${version}` };
    const best = JSON.parse(
      execFileSync(".venv/bin/python", ["bench/reference.py"], { env, encoding: "utf8" }),
    );
    report(`chap-coordinator ${version}: its first 25 cycles, in process on SQLite`, best.cycles, "/s");
    report(`chap-coordinator ${version}: entries verified in memory`, best.verified, "/s");
  }
}

async function measureCycles(stage: Stage): Promise<void> {
  const seconds = stage.quick ? 2 : 15;
  await withPostgres(undefined, async (databaseUrl) => {
    const server = await serveFrom(databaseUrl);
    try {
      await cyclesPerSecond(await castFor(server, "new"), seconds);
      report(
        "Cycles on a new chain, 32 clients",
        await cyclesPerSecond(await castFor(server, "new"), seconds),
        "/s",
      );
    } finally {
      await server.remove();
    }
  });
  await cyclesPerSecond(stage, seconds);
  report("Cycles on the seeded chain, 32 clients", await cyclesPerSecond(stage, seconds), "/s");
}

async function measureEmbedded({ quick }: Stage): Promise<void> {
  const began = performance.now();
  const server = await serveFrom();
  try {
    report("Embedded database: ready, the first time", performance.now() - began, "ms");
    report(
      "Embedded database: cycles, 32 clients",
      await cyclesPerSecond(await castFor(server, "new"), quick ? 2 : 15),
      "/s",
    );
    await server.stop();
    report("Embedded database: ready, on a restart", await millisecondsOf(server.start), "ms");
  } finally {
    await server.remove();
  }
}

async function withPostgres(given: string | undefined, work: (url: string) => Promise<void>): Promise<void> {
  if (given) return work(given);
  const postgres = await startTestPostgres();
  if (!postgres)
    throw new Error("The benchmark needs a Postgres server: install one, or set TEST_DATABASE_URL.");
  await work(postgres.url).finally(postgres.stop);
}

const { values: options, positionals: asked } = parseArgs({
  options: { quick: { type: "boolean", default: false }, database: { type: "string" } },
  allowPositionals: true,
});
const size = options.quick ? { entries: 40_000, pending: 2000 } : { entries: 1_000_000, pending: 50_000 };

installPython();
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load average ${loadavg()[0]}`);
await withPostgres(options.database, async (databaseUrl) => {
  console.log(`Seeding ${size.entries.toLocaleString("en")} entries…`);
  const dataDir = mkdtempSync(path.join(tmpdir(), "countersign-bench-"));
  await seedOnce(databaseUrl, dataDir, size).finally(() => rmSync(dataDir, { recursive: true }));

  const server = await serveFrom(databaseUrl);
  try {
    const stage = { ...(await castFor(server, "seeded")), server, quick: options.quick };
    for (const [name, measure] of Object.entries(PARTS)) {
      if (asked.length > 0 && !asked.includes(name)) continue;
      await measure(stage);
      if (measure === measureReference || measure === measureEmbedded) continue;
      const peakKib = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1];
      report(`The app's memory at its peak, in "${name}"`, (Number(peakKib) * 1024) / 1e6, "MB");
      // So that each part has a peak of its own.
      await server.stop();
      await server.start();
    }
  } finally {
    await server.remove();
  }
});
