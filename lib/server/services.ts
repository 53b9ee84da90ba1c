import { Signer } from "@/lib/audit/signer";
import type { Services } from "@/lib/context";
import { connect, type Database } from "@/lib/db/client";
import { startEmbeddedPostgres } from "@/lib/db/embedded/start";
import { migrate } from "@/lib/db/migrate";
import { Changes, topics } from "@/lib/ledger/changes";
import { Ledger } from "@/lib/ledger/ledger";
import { log, logFault } from "@/lib/log";
import { openAccess } from "./access";
import { loadSecret } from "./secret";
import type { Settings } from "./settings";

export interface OpenServices extends Services {
  close(): Promise<void>;
}

/** Connects to the database, migrates it, and puts together what the operations need. */
export async function openServices(settings: Settings): Promise<OpenServices> {
  const { url, scitt, notify } = settings;
  const { db, close } = await openDatabase(settings);
  try {
    await migrate(db);
    const changes = new Changes();
    if (settings.databaseUrl) await changes.share(db, logFault);
    const secret = settings.secret ?? (await loadSecret(settings.dataDir));
    const ledger = new Ledger(db, changes);
    const signer = new Signer(db, ledger.written, secret, settings.dataDir, (workspace) =>
      changes.publish([topics.workspaceChanged(workspace)]),
    );
    return {
      ...openAccess(db, settings, secret),
      db,
      ledger,
      changes,
      signer,
      scitt,
      notify,
      url,
      secret,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function openDatabase({
  databaseUrl,
  dataDir,
}: Settings): Promise<{ db: Database; close(): Promise<void> }> {
  const onRestart = (cause: string): void => log.warn({ cause }, "Restarting the embedded database");
  const server = databaseUrl
    ? { options: databaseUrl, stop: async () => {} }
    : await startEmbeddedPostgres(dataDir, onRestart);
  const db = connect(server.options);
  return {
    db,
    async close() {
      await db.$client.end({ timeout: 2 });
      await server.stop();
    },
  };
}
