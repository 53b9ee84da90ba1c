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
import { listeningUrl, readSettings, type Settings } from "@/lib/server/settings";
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
      if (!error.message.includes("Another Countersign server")) throw error;
      return askServer(settings, secret, file);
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

/** The embedded database admits one process. If a server has it, the server must do the work. */
async function askServer(
  { host, port, dataDir }: Settings,
  secret: { value: string; travels: boolean },
  file: string,
): Promise<void> {
  // Not the public address: a proxy would not wait for a long backup.
  const address = listeningUrl(host, port);
  const response = await fetch(`${address}/api/backups?secret=${secret.travels}`, {
    method: "POST",
    headers: { authorization: `Bearer ${backupToken(secret.value)}` },
  }).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  if (!answer?.name) {
    throw new Error(
      answer?.detail ??
        `A server is using the database but does not answer at ${address}. Use its settings, or stop it first.`,
    );
  }
  const taken = path.join(dataDir, path.basename(answer.name));
  await createFile(file, (output) => pipeline(createReadStream(taken), output)).finally(() => rm(taken));
}
