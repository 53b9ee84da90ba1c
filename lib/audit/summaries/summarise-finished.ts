import { and, eq, gt, gte, sql } from "drizzle-orm";
import type { Services } from "@/lib/context";
import type { Database } from "@/lib/db/client";
import { blocks, summaries, workspaces } from "@/lib/db/schema";
import { readEntries } from "@/lib/ledger/read";
import { logFault } from "@/lib/log";
import { BLOCK, rangeOfBlock, readSummarised, type Summary } from "./blocks";
import { summarise } from "./summarise";

/** Summarises each block that has been finished. Reads are as exact without, only slower. */
export async function summariseFinished({ db }: Pick<Services, "db">, stop?: AbortSignal): Promise<void> {
  const long = await db
    .select({ id: workspaces.id, length: workspaces.chainLength })
    .from(workspaces)
    .where(gt(workspaces.chainLength, BLOCK));
  for (const { id, length } of long) {
    try {
      let block = (await readSummarised(db, id)) / BLOCK;
      while (rangeOfBlock(block).to < length && !stop?.aborted && (await addBlock(db, id, block))) block++;
    } catch (error) {
      logFault(error);
    }
  }
}

/** False if it is left to another server, or the chain is broken there. */
async function addBlock(db: Database, workspace: string, block: number): Promise<boolean> {
  const { from, to } = rangeOfBlock(block);
  const [next] = await readEntries(db, workspace, { from: to, to: to + 1 });
  if (!next) return false;
  const made = await summarise(db, workspace, block);
  const column = (name: keyof Summary) => sql.param(made.map((summary) => summary[name]));

  return db.transaction(async (tx) => {
    const [turn] = await tx.execute(
      sql`select pg_try_advisory_xact_lock(hashtext(${`blocks of ${workspace}`})) as mine`,
    );
    if (!turn?.mine || (await readSummarised(tx, workspace)) !== from) return false;
    // There are any only if the chain's tail was cut off.
    for (const table of [blocks, summaries]) {
      await tx.delete(table).where(and(eq(table.workspace, workspace), gte(table.block, block)));
    }
    await tx.insert(blocks).values({ workspace, block, link: next.prevHash });
    await tx.execute(sql`
      insert into summaries (workspace, block, kind, key, data)
      select ${workspace}, ${block}, * from unnest(${column("kind")}::text[], ${column("key")}::text[], ${column("data")}::bytea[])`);
    return true;
  });
}
