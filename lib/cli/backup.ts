import { createReadStream } from "node:fs";
import { rm, stat } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { takeSnapshot } from "@/lib/backup/snapshot";
import { createFile, requireNewFile, writeBackup } from "@/lib/backup/write-file";
import { withDatabase } from "@/lib/server/database";
import { backupToken } from "@/lib/server/operator-api";
import { requireSecret } from "@/lib/server/secret";
import { readSettings, type Settings } from "@/lib/server/settings";
import { askServer, isHeldByServer } from "./errand";
import { untilInterrupted } from "./interrupt";

export async function backupCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: { "without-secret": { type: "boolean" } },
    allowPositionals: true,
  });
  const [file] = positionals;
  if (!file || file === "-" || positionals.length > 1) {
    console.error("Usage: countersign backup FILE [--without-secret]");
    return 2;
  }
  const settings = readSettings(process.env);
  requireNewFile(file);
  // A secret that the operator gave us is kept elsewhere. One that we made would be lost with this disk.
  const secret = {
    value: await requireSecret(settings),
    travels: !settings.secret && !values["without-secret"],
  };

  const saving = withDatabase(settings, (db) =>
    takeSnapshot(db, secret, (backup) => writeBackup(file, backup)),
  )
    .catch((error: Error) => {
      if (!isHeldByServer(error)) throw error;
      return saveThroughServer(settings, secret.travels, file);
    })
    .then(() => stat(file));
  const saved = await Promise.race([saving, untilInterrupted()]);
  if (!saved) throw new Error("Interrupted. No backup was made.");

  console.log(`Saved ${file} (${Math.ceil(saved.size / 1000).toLocaleString("en")} kB).`);
  console.log(
    secret.travels
      ? "It holds the root secret. Whoever reads it can sign chains and act as anyone, so keep it as you would a private key."
      : "It does not hold the root secret, which a restore will ask for. Keep that somewhere else.",
  );
  return 0;
}

async function saveThroughServer(settings: Settings, withSecret: boolean, file: string): Promise<void> {
  const errand = { path: `/api/backups?secret=${withSecret}`, token: backupToken, input: {} };
  const { name } = await askServer<{ name: string }>(settings, errand);
  const taken = path.join(settings.dataDir, path.basename(name));
  await createFile(file, (output) => pipeline(createReadStream(taken), output)).finally(() => rm(taken));
}
