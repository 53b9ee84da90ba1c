import { eq } from "drizzle-orm";
import { deriveSecret, tokensMatch } from "@/lib/access/tokens";
import type { Head } from "@/lib/chap/link";
import type { Database } from "@/lib/db/client";
import { type Clearing, signing, workspaces } from "@/lib/db/schema";
import { readHead } from "@/lib/ledger/read";
import type { WrittenHeads } from "@/lib/ledger/written";
import { log, logFault } from "@/lib/log";
import { SigningKey } from "@/lib/proof/checkpoint";
import type { Seal } from "@/lib/proof/verify-served";
import { extendTree } from "./extend-tree";
import { readSigning, saveTiles, updateSigning } from "./proof-store";
import { readCopy, writeCopy } from "./signer-copy";

/** Signs checkpoints, each only if it extends the last. It takes no lock that a writer of entries waits for. */
export class Signer {
  readonly #keys = new Map<string, SigningKey>();
  readonly #turns = new Map<string, Promise<unknown>>();
  /** How each chain stood when it was last sealed. */
  readonly #sealed = new Map<string, string>();

  constructor(
    private readonly db: Database,
    private readonly written: WrittenHeads,
    private readonly secret: string,
    private readonly dataDir: string,
    private readonly onAlarm?: (workspace: string) => void,
  ) {}

  keyOf(workspace: string): SigningKey {
    const key = this.#keys.get(workspace) ?? checkpointKey(this.secret, workspace);
    this.#keys.set(workspace, key);
    return key;
  }

  /** Signs everything written before this call, or raises the alarm. */
  seal(workspace: string): Promise<Seal> {
    const turn = (this.#turns.get(workspace) ?? Promise.resolve()).then(async () => {
      for (;;) {
        const seal = await this.#attempt(workspace);
        if (seal) return seal;
      }
    });
    this.#turns.set(
      workspace,
      turn.catch(() => {}),
    );
    return turn;
  }

  async signWhatIsNew(): Promise<void> {
    const chains = await this.db
      .select({ id: workspaces.id, length: workspaces.chainLength, hash: workspaces.chainHead, row: signing })
      .from(workspaces)
      .leftJoin(signing, eq(signing.workspace, workspaces.id));
    for (const { id, row, ...head } of chains) {
      const unchanged = this.#sealed.get(id) === stateOf(head, row?.checkpoint ?? null, !!row?.alarm);
      if (!unchanged || this.written.of(id).length > 0) await this.seal(id).catch(logFault);
    }
  }

  /** Lets every replica tell the operator's clearing from one that was written into the database. */
  vouchFor(workspace: string, at: string, head: Head): Clearing {
    return {
      at,
      head,
      mac: deriveSecret(this.secret, `clearing ${workspace} ${at} ${head.length} ${head.hash}`),
    };
  }

  /** Undefined if another server got in first. */
  async #attempt(workspace: string): Promise<Seal | undefined> {
    const { db, dataDir } = this;
    const key = this.keyOf(workspace);
    // In this order, so that each can only be ahead of those before it.
    const written = this.written.of(workspace);
    const copy = await readCopy(dataDir, workspace);
    const row = await readSigning(db, workspace);
    const head = await readHead(db, workspace);

    const clearing = this.#isNews(workspace, row.clearing, copy.clearedAt) ? row.clearing : null;
    const own = clearing ? null : copy.checkpoint;
    const sealWith = (checkpoint: string | null, alarm: Seal["alarm"]): Seal => {
      this.#sealed.set(workspace, stateOf(head, checkpoint, !!alarm));
      return { head, checkpoint, key: key.verifierKey, alarm };
    };
    if (row.alarm) return sealWith(own ?? row.checkpoint, row.alarm);

    const heads = clearing ? [clearing.head] : written;
    const grown = await extendTree(db, workspace, head, {
      key: key.verifierKey,
      stored: row.checkpoint,
      own,
      heads,
    });
    if ("objection" in grown) {
      const alarm = { at: new Date().toISOString(), reason: grown.objection };
      if (!(await updateSigning(db, row, { alarm }))) return undefined;
      log.error({ workspace }, `Alarm: ${alarm.reason}`);
      this.onAlarm?.(workspace);
      return sealWith(own ?? row.checkpoint, alarm);
    }

    const checkpoint = key.sign(grown.head);
    const stored =
      checkpoint === row.checkpoint ||
      (await db.transaction(async (tx) => {
        const won = await updateSigning(tx, row, { checkpoint });
        if (won) await saveTiles(tx, workspace, grown.tiles);
        return won;
      }));
    if (!stored) return undefined;
    // After the commit: a copy that was ahead of the database would look like a rollback.
    if (checkpoint !== own)
      await writeCopy(dataDir, workspace, { checkpoint, clearedAt: clearing?.at ?? copy.clearedAt });
    this.written.forget(workspace, written);
    return sealWith(checkpoint, null);
  }

  #isNews(workspace: string, clearing: Clearing | null, knownAt: string): boolean {
    if (!clearing?.head || !(clearing.at > knownAt)) return false;
    return tokensMatch(String(clearing.mac), this.vouchFor(workspace, clearing.at, clearing.head).mac);
  }
}

function stateOf({ length, hash }: Head, checkpoint: string | null, alarmed: boolean): string {
  return `${length} ${hash} ${checkpoint} ${alarmed}`;
}

export function checkpointKey(secret: string, workspace: string): SigningKey {
  const origin = `countersign/${workspace}`;
  return new SigningKey(origin, Buffer.from(deriveSecret(secret, `checkpoints of ${origin}`), "base64url"));
}
