import { isNotNull } from "drizzle-orm";
import { Signer } from "@/lib/audit/signer";
import type { Services } from "@/lib/context";
import type { Database } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { signing } from "@/lib/db/schema";
import { Changes, topics } from "@/lib/ledger/changes";
import { Ledger } from "@/lib/ledger/ledger";
import { logFault } from "@/lib/log";
import { openAccess } from "./access";
import { openDatabase } from "./database";
import { requireSameSecret } from "./same-secret";
import { loadSecret, requireSecret } from "./secret";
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
    const secret = await rootSecret(db, settings);
    if (settings.databaseUrl) await requireSameSecret(db, secret);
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

/** A new secret would raise the alarm of every signed chain, as on a replica that was not given the first's. */
async function rootSecret(db: Database, settings: Settings): Promise<string> {
  const isSigned = (await db.$count(signing, isNotNull(signing.checkpoint))) > 0;
  return isSigned ? requireSecret(settings) : (settings.secret ?? loadSecret(settings.dataDir));
}
