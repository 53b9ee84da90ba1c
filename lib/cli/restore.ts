import { parseArgs } from "node:util";
import { newToken } from "@/lib/access/tokens";
import { checkChains } from "@/lib/backup/check-chains";
import { type Header, secretCheck } from "@/lib/backup/format";
import { readBackup } from "@/lib/backup/read-file";
import { restore } from "@/lib/backup/restore";
import { withDatabase } from "@/lib/server/database";
import { findSecret, loadSecret, secretFile } from "@/lib/server/secret";
import { readSettings, type Settings } from "@/lib/server/settings";
import { describeRestored } from "./restore-report";

export async function restoreCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: { "lost-secret": { type: "boolean" } },
    allowPositionals: true,
  });
  const [file] = positionals;
  if (!file || positionals.length > 1) {
    console.error("Usage: countersign restore FILE [--lost-secret]");
    return 2;
  }
  const settings = readSettings(process.env);
  const backup = await readBackup(file);
  const present = await findSecret(settings);
  const secret = present ?? backup.header.secret ?? newToken();
  if (secretCheck(secret) !== backup.header.secret_check && !values["lost-secret"]) {
    throw new Error(wrongSecret(backup.header, settings, present));
  }

  const report = await withDatabase(settings, (db) =>
    restore(db, backup, async (tx, foreignTables) => {
      const chains = await checkChains(tx, secret, settings.dataDir);
      // Before the commit, so that the data is never there without its secret.
      if (!present) await loadSecret(settings.dataDir, secret);
      return describeRestored(chains, foreignTables);
    }),
  );
  console.log(`Restored the backup of ${backup.header.taken_at}.\n${report}`);
  if (!present) console.log(`\nThe root secret is in ${secretFile(settings.dataDir)}.`);
  return 0;
}

function wrongSecret(header: Header, settings: Settings, present: string | undefined): string {
  const source = settings.secret ? "COUNTERSIGN_SECRET" : secretFile(settings.dataDir);
  const cause = present
    ? `${source} is not the secret that signed this backup's chains.`
    : "This backup does not hold the secret that signed its chains.";
  const remedy = header.secret
    ? "The backup holds the right one: use a new data directory, with COUNTERSIGN_SECRET unset."
    : "Set COUNTERSIGN_SECRET to that one. If it is lost, add --lost-secret, and every chain will raise the alarm.";
  return `${cause} ${remedy}`;
}
