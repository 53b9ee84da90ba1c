import { spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { protocol } from "@electric-sql/pglite";
import postgres from "postgres";
import { describe, expect, test, vi } from "vitest";
import { databaseProcess } from "@/test/embedded/database-process";
import { emptyDataDir, open, spawnParent, temporaryDataDirs } from "@/test/embedded/harness";
import { startEmbeddedPostgres } from "./start";

const newDataDir = temporaryDataDirs();
const isRoot = process.getuid?.() === 0;
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

describe("queries", () => {
  test("plans are custom and time is UTC, also after a reconnect", async () => {
    const { sql } = await open(newDataDir());
    await sql`set timezone = 'Asia/Tokyo'`;
    await sql.close();
    expect(
      await sql`select current_setting('plan_cache_mode'), current_setting('timezone')`.values(),
    ).toEqual([["force_custom_plan", "UTC"]]);
  });

  test("each query of a pipeline gets its own answer or error, also after a reconnect", async () => {
    const { sql } = await open(newDataDir());
    const divisors = Array.from({ length: 500 }, (_, i) => i % 5);
    const divide = (by: number) =>
      sql`select 12 / ${by}::int as n`.then(
        ([row]) => row?.n,
        (error) => error.code,
      );
    for (const _connection of [1, 2]) {
      expect(await Promise.all(divisors.map(divide))).toEqual(divisors.map((by) => (by ? 12 / by : "22012")));
      await sql.close();
    }
  });

  test("a failed transaction or savepoint undoes only its own work", async () => {
    const { sql, ids } = await open(newDataDir());
    const failing = sql.begin((tx) => [tx`insert into items values (1)`, tx`select 1 / 0`]);
    const recovering = sql.begin(async (tx) => {
      await tx`insert into items values (2)`;
      await expect(tx.savepoint((inner) => inner`insert into items values (3), (2)`)).rejects.toThrow(
        "duplicate",
      );
      await tx`insert into items values (4)`;
    });
    await expect(failing).rejects.toThrow("division by zero");
    await recovering;
    expect(await ids()).toEqual([2, 4]);
  });

  test("a 30 MB value goes in and comes back", async () => {
    const { sql } = await open(newDataDir());
    const body = "é0123456789abc".repeat(2_000_000);
    await sql`insert into items values (1, ${body})`;
    const [row] = await sql`select body from items`;
    expect(row?.body === body).toBe(true);
  });

  test("a type of the schema's own needs no second connection", async () => {
    const { sql } = await open(newDataDir());
    await sql`create type mood as enum ('calm')`;
    expect(await sql.begin((tx) => tx`select ${"calm"}::mood`)).toEqual([{ mood: "calm" }]);
  });

  test("deep nesting does not overflow the stack", async () => {
    const { sql } = await open(newDataDir());
    await expect(sql`select ${"[".repeat(100_000)}::text::jsonb`).rejects.toThrow("invalid input");
  });

  test("a cancel request does not disturb the connection", async () => {
    const { sql } = await open(newDataDir());
    await sql`set application_name = 'same session'`;
    const query = sql`select pg_sleep(0.3)`.execute();
    await sleep(50);
    await Promise.allSettled([query.cancel(), query]);
    expect(await sql`show application_name`).toEqual([{ application_name: "same session" }]);
  });
});

describe("a dropped connection", () => {
  const { startup, query, parse, bind, execute, flush } = protocol.serialize;
  const insert = "insert into items values (1)";

  test.each([
    ["in a transaction", "INSERT", [query(`begin; ${insert}`)]],
    ["in a failed transaction", "22012", [query(`begin; ${insert}; select 1 / 0`)]],
    ["in a pipeline", "INSERT", [parse({ text: insert }), bind(), execute(), flush()]],
    ["in a failed pipeline", "42601", [query(`begin; ${insert}`), parse({ text: "nonsense" }), flush()]],
    ["in the middle of a message", "INSERT", [query(`begin; ${insert}`), query("commit").subarray(0, -1)]],
  ])("%s is rolled back", async (_, lastReply, messages) => {
    const { sql, options, ids, restarts } = await open(newDataDir());
    const socket = await (options.socket as unknown as () => Promise<Socket>)();
    let replies = "";
    socket.on("data", (chunk) => {
      replies += chunk;
    });
    socket.write(Buffer.concat([startup({ user: "postgres" }), ...messages]));
    await eventually(() => expect(replies).toContain(lastReply));

    const next = sql.begin((tx) => tx`insert into items values (2)`);
    // The next client waits for its turn, rather than joining the open transaction.
    expect(await Promise.race([next, sleep(100, "waiting")])).toBe("waiting");
    socket.destroy();
    await next;
    expect(await ids()).toEqual([2]);
    expect(restarts).toEqual([]);
  });
});

describe("maintenance", () => {
  test("analyzes, vacuums and checkpoints, but never inside a client's transaction", async () => {
    const dataDir = newDataDir();
    const { sql, restarts } = await open(dataDir);
    // From here on, only the thresholds apply.
    await sql`vacuum analyze items`;
    await sql.begin(async (tx) => {
      await tx`insert into items select n, repeat('x', 1000) from generate_series(1, 100000) n`;
      await tx`delete from items where id > 500`;
      await sleep(2500);
    });

    await eventually(async () => {
      const [table] = await sql`
        select reltuples, pg_relation_size(oid) < 1e6 as shrunk,
          exists (select from pg_stats where tablename = 'items') as analyzed
        from pg_class where relname = 'items'`;
      expect(table).toEqual({ reltuples: 500, shrunk: true, analyzed: true });
      // The transaction wrote seven segments of 16 MB.
      const segments = readdirSync(join(dataDir, "postgres/data/pg_wal")).filter(
        (name) => name.length === 24,
      );
      expect(segments.length).toBeLessThanOrEqual(5);
    });
    expect(restarts).toEqual([]);
  });

  test("needs only one change after a start, since earlier counts are lost", async () => {
    const { sql } = await open(newDataDir());
    await sql`insert into items values (1)`;
    await sql`update items set body = 'changed'`;
    await eventually(async () =>
      expect(await sql`select vacuum_count::int, analyze_count::int from pg_stat_user_tables`).toEqual([
        { vacuum_count: 1, analyze_count: 1 },
      ]),
    );
  });

  test("runs under a load that never pauses", async () => {
    const { sql } = await open(newDataDir());
    let analyzed = false;
    const keepWriting = async (id: number) => {
      for (const deadline = Date.now() + 30_000; !analyzed && Date.now() < deadline; id += 8) {
        const [row] = await sql.begin(
          (tx) => tx`insert into items values (${id})
            returning pg_stat_get_last_analyze_time(tableoid) is not null as analyzed`,
        );
        analyzed ||= row?.analyzed;
      }
    };
    await Promise.all(Array.from({ length: 8 }, (_, id) => keepWriting(id)));
    expect(analyzed).toBe(true);
  });
});

describe("the directory", () => {
  const refusal = (dataDir: string) => `Another Countersign server is using ${join(dataDir, "postgres")}`;

  test("is refused to a second server, even while the first is busy", async () => {
    const dataDir = newDataDir();
    const { sql } = await open(dataDir);
    await sql`select 1`;
    const busy = sql`select pg_sleep(2.5)`.execute();
    await expect(startEmbeddedPostgres(dataDir)).rejects.toThrow(new Error(refusal(dataDir)));
    await busy;
  });

  test.each(["no lock", "a stale lock"])(
    "goes to one of four that start at once and find %s",
    async (found) => {
      const dataDir = newDataDir();
      if (found === "a stale lock") {
        const parent = await spawnParent(dataDir);
        process.kill(parent.pid, "SIGKILL");
      }
      const outcomes = await Promise.allSettled([1, 2, 3, 4].map(() => open(dataDir)));
      const refusals = outcomes.flatMap((outcome) =>
        outcome.status === "rejected" ? outcome.reason.message : [],
      );
      expect(refusals).toEqual(Array(3).fill(refusal(dataDir)));
      expect(readdirSync(join(dataDir, "postgres")).filter((name) => name.endsWith(".lock"))).toHaveLength(1);
    },
  );

  test("is created private at a long path with spaces, and survives a kill during set-up", async () => {
    const dataDir = join(emptyDataDir(), "a long name with spaces ".repeat(8), "données");
    const starting = startEmbeddedPostgres(dataDir);
    await eventually(() => statSync(join(dataDir, "postgres/data.new/PG_VERSION")));
    databaseProcess().kill("SIGKILL");
    await expect(starting).rejects.toThrow("SIGKILL");

    const { sql } = await open(dataDir);
    expect(await sql`select 1 as one`).toEqual([{ one: 1 }]);
    expect(statSync(dataDir).mode & 0o777).toBe(0o700);
    expect(existsSync(join(dataDir, "postgres/data.new"))).toBe(false);
  });

  test("is closed to other users even if it was open", async () => {
    const dataDir = newDataDir();
    for (const path of [dataDir, join(dataDir, "postgres")]) chmodSync(path, 0o777);
    await open(dataDir);
    expect(statSync(join(dataDir, "postgres")).mode & 0o777).toBe(0o700);
    expect(statSync(join(dataDir, "postgres/server.sock")).mode & 0o077).toBe(0);
  });

  test("is refused if another user owns it", async ({ skip }) => {
    skip(!isRoot, "only root can give a directory away");
    const dataDir = newDataDir();
    chownSync(join(dataDir, "postgres"), 12345, 12345);
    await expect(startEmbeddedPostgres(dataDir)).rejects.toThrow("belongs to another user");
  });

  test("is named, with Postgres's reason, when its files are damaged", async () => {
    const dataDir = newDataDir();
    writeFileSync(join(dataDir, "postgres/data/global/pg_control"), "damaged");
    await expect(startEmbeddedPostgres(dataDir)).rejects.toThrow(new RegExp(`${dataDir}.*pg_control`));
  });

  test("is the only way in: there is no TCP socket", async ({ skip }) => {
    skip(process.platform !== "linux", "reads /proc");
    const { sql } = await open(newDataDir());
    await sql`select 1`;
    const proc = `/proc/${databaseProcess().pid}`;
    const inodes = readdirSync(`${proc}/fd`).flatMap((fd) => socketInode(`${proc}/fd/${fd}`) ?? []);
    const tcp = ["tcp", "tcp6"].map((name) => `${proc}/net/${name}`).filter(existsSync);
    const table = tcp.map((path) => readFileSync(path, "utf8")).join("");
    expect(inodes).not.toEqual([]);
    expect(inodes.filter((inode) => table.includes(` ${inode} `))).toEqual([]);
  });

  function socketInode(fd: string): string | undefined {
    try {
      return readlinkSync(fd).match(/^socket:\[(\d+)\]$/)?.[1];
    } catch {
      // Closed since it was listed.
      return undefined;
    }
  }
});

describe("kill -9", () => {
  test("of the database: the same client goes on, with every acknowledged commit", async () => {
    const { sql, ids, restarts } = await open(newDataDir());
    const acknowledged: number[] = [];
    let nextId = 0;
    const insert = async () => {
      const id = nextId++;
      await sql`insert into items values (${id})`;
      acknowledged.push(id);
    };
    for (const _kill of [1, 2, 3]) {
      await insert();
      const inFlight = Array.from({ length: 300 }, insert);
      await inFlight[20];
      databaseProcess().kill("SIGKILL");
      await Promise.allSettled([...inFlight, once(databaseProcess(), "close")]);
      await eventually(() => sql`select 1`);
    }
    expect(await ids()).toEqual(expect.arrayContaining(acknowledged));
    expect(restarts).toEqual(Array(3).fill("The embedded database exited with SIGKILL"));
  });

  test("of the database: a transaction does not carry on in the next process", async () => {
    const { sql, ids, restarts } = await open(newDataDir());
    let carryingOn: Promise<unknown> | undefined;
    const transaction = sql.begin(async (tx) => {
      await tx`insert into items values (1)`;
      databaseProcess().kill("SIGKILL");
      carryingOn = eventually(() => expect(restarts).toHaveLength(1)).then(
        () => tx`insert into items values (2)`,
      );
      await carryingOn;
    });
    await expect(transaction).rejects.toMatchObject({ code: "CONNECTION_CLOSED" });
    await expect(carryingOn).rejects.toMatchObject({ code: "CONNECTION_CLOSED" });
    expect(await ids()).toEqual([]);
  });

  test.each(["the parent", "both"])(
    "of %s during a long query: a new start works at once",
    async (victim) => {
      const dataDir = newDataDir();
      const parent = await spawnParent(dataDir);
      expect(await parent.run("insert into items values (1)")).toBe("ok");
      parent.run("insert into items values (2); select pg_sleep(50)");
      await sleep(100);
      if (victim === "both") process.kill(parent.databasePid, "SIGKILL");
      process.kill(parent.pid, "SIGKILL");

      const { ids } = await open(dataDir);
      expect(await ids()).toEqual([1]);
    },
  );
});

describe("stopping", () => {
  test("Ctrl-C and SIGTERM leave the database to the parent that is draining", async () => {
    const parent = await spawnParent(newDataDir());
    // Only the same process, uninterrupted, still has this table afterwards.
    await parent.run("create temporary table draining ()");
    process.kill(-parent.pid, "SIGINT");
    process.kill(parent.databasePid, "SIGTERM");
    await sleep(200);
    expect(await parent.run("select from draining")).toBe("ok");
    expect(await parent.finish()).toEqual([0, null]);
    expect(() => process.kill(parent.databasePid, 0)).toThrow("ESRCH");
  });

  test("stop() rolls back an open transaction, shuts down cleanly and fails later queries", async () => {
    const dataDir = newDataDir();
    const first = await open(dataDir);
    await first.sql`insert into items values (1)`;
    await first.sql.unsafe("begin; insert into items values (2)");
    await first.stop();
    expect(first.restarts).toEqual([]);
    expect(existsSync(join(dataDir, "postgres/data/postmaster.pid"))).toBe(false);
    await expect(postgres(first.options)`select 1`).rejects.toThrow("stopped");

    const { ids } = await open(dataDir);
    expect(await ids()).toEqual([1]);
  });

  test("stop() during a restart leaves no process behind", async () => {
    const { stop } = await open(newDataDir());
    const killed = databaseProcess();
    killed.kill("SIGKILL");
    await eventually(() => expect(databaseProcess().pid).not.toBe(killed.pid));
    await stop();
    expect(() => process.kill(databaseProcess().pid as number, 0)).toThrow("ESRCH");
  });
});

describe("fsync", () => {
  const canTrace = spawnSync("strace", ["-o", "/dev/null", "true"]).status === 0;
  const NO_STRACE = "strace is not installed, or may not trace here";

  async function spawnTraced(dataDir: string, ...flags: string[]) {
    const log = join(emptyDataDir(), "trace");
    const strace = ["strace", "-fy", "-o", log, "-e", "trace=fsync,/^rename", ...flags];
    const parent = await spawnParent(dataDir, strace);
    let seen = 0;
    /** The paths synced since the last call, in order, with "rename" where the cluster took its name. */
    function synced(): string[] {
      const events = [...readFileSync(log, "utf8").matchAll(/fsync\(\d+<(.*?)>|rename.*"data\.new"/g)];
      const paths = events
        .slice(seen)
        .map(([, path]) => path?.replace(realpathSync(dataDir), "") ?? "rename");
      seen = events.length;
      return paths;
    }
    return { ...parent, synced };
  }

  test("covers set-up, each commit, new files with their directories, and recovery", async ({ skip }) => {
    skip(!canTrace, NO_STRACE);
    const dataDir = emptyDataDir();
    const { run, synced, databasePid } = await spawnTraced(dataDir, "--seccomp-bpf");
    const tableFiles = () =>
      readdirSync(join(dataDir, "postgres/data/base/5")).map((name) => `/base/5/${name}`);
    const under = (root: string, paths: string[]) => expect.arrayContaining(paths.map((path) => root + path));

    const setUp = synced();
    const renamedAt = setUp.indexOf("rename");
    const catalog = tableFiles().filter((path) => !path.includes("pg_internal.init"));
    const firstFiles = ["", "/PG_VERSION", "/global/pg_control", "/pg_wal", "/base/5", ...catalog];
    expect(setUp[0]).toBe("");
    expect(setUp.slice(0, renamedAt)).toEqual(under("/postgres/data.new", firstFiles));
    expect(setUp[renamedAt + 1]).toBe("/postgres");

    await run("create table items (id int)");
    expect(synced()).toContain("/postgres/data/base/5");

    for (let commit = 0; commit < 20; commit++) {
      synced();
      await run("insert into items values (1)");
      expect(synced()).toContainEqual(expect.stringMatching(/pg_wal\/[0-9A-F]{24}$/));
    }

    await run("checkpoint");
    const [table] = tableFiles().filter((path) => /\/\d+$/.test(path) && !catalog.includes(path));
    expect(synced()).toEqual(under("/postgres/data", ["/global/pg_control", `${table}`]));

    await run("select pg_switch_wal(); insert into items values (2)");
    expect(synced()).toContain("/postgres/data/pg_wal");

    process.kill(databasePid, "SIGKILL");
    await eventually(async () => expect(await run("select 1")).toBe("ok"));
    expect(synced()).toEqual(under("/postgres/data", ["", "/base/5", "/pg_wal", ...catalog]));
  });

  test("that fails is never acknowledged, and the database restarts", async ({ skip }) => {
    skip(!canTrace, NO_STRACE);
    const dataDir = newDataDir();
    const wal = join(dataDir, "postgres/data/pg_wal");
    const onlyWal = readdirSync(wal).flatMap((name) => (name.length === 24 ? ["-P", join(wal, name)] : []));
    const { run } = await spawnTraced(
      dataDir,
      "--seccomp-bpf",
      ...onlyWal,
      "-e",
      "inject=fsync:error=EIO:when=10",
    );

    // strace counts per thread, so the tenth sync fails and the restarted database gets a new count.
    const outcomes = [];
    for (let id = 0; id < 12; id++) outcomes.push(await run(`insert into items values (${id})`));
    expect(outcomes.filter((outcome) => outcome !== "ok")).toEqual(["CONNECTION_CLOSED"]);
    expect(outcomes.at(-1)).toBe("ok");
  });
});
