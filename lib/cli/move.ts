import { writeFile } from "node:fs/promises";
import { checkChains } from "@/lib/backup/check-chains";
import { restore } from "@/lib/backup/restore";
import { takeSnapshot } from "@/lib/backup/snapshot";
import type { Database } from "@/lib/db/client";
import { movedMarker, withDatabase } from "@/lib/server/database";
import { requireSecret, secretFile } from "@/lib/server/secret";
import { readSettings } from "@/lib/server/settings";
import { describeRestored } from "./restore-report";

/** Copies the embedded database to the server that DATABASE_URL names, and retires it. */
export async function moveCommand(args: string[]): Promise<number> {
  const settings = readSettings(process.env);
  const { databaseUrl, dataDir } = settings;
  if (args.length > 0 || !databaseUrl) {
    console.error("Usage: DATABASE_URL=postgres://… countersign move");
    return 2;
  }
  const secret = await requireSecret(settings);

  async function move(source: Database, target: Database): Promise<string> {
    const report = await takeSnapshot(source, { value: secret, travels: false }, (backup) =>
      restore(target, backup, async (tx, foreignTables) =>
        describeRestored(await checkChains(tx, secret, dataDir), foreignTables),
      ),
    );
    // While we still have the lock, so that no server starts on the old copy in between.
    await writeFile(movedMarker(dataDir), `Moved to a server at ${new Date().toISOString()}.\n`, {
      flush: true,
    });
    return report;
  }
  const report = await withDatabase(settings, (target) =>
    withDatabase({ dataDir }, (source) => move(source, target)),
  );

  console.log(`Moved the embedded database to the server.\n${report}\n`);
  console.log("Start Countersign with this DATABASE_URL and the same data directory.");
  if (!settings.secret)
    console.log(`Any other replica needs ${secretFile(dataDir)} as its COUNTERSIGN_SECRET.`);
  return 0;
}
