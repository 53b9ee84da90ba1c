// A server for tests to kill or trace. It prints the database's pid, then runs each line of its input.
import { createInterface } from "node:readline";
import postgres from "postgres";
import { startEmbeddedPostgres } from "@/lib/db/embedded/start";
import { databaseProcess } from "./database-process";

// Like a real server, it drains on a signal: here, until its input ends.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

const { options, stop } = await startEmbeddedPostgres(process.argv[2] as string);
const sql = postgres(options);
console.log(`${databaseProcess().pid}`);
for await (const statement of createInterface(process.stdin)) {
  console.log(
    await sql.unsafe(statement).then(
      () => "ok",
      (error) => error.code,
    ),
  );
}
await sql.end();
await stop();
