import { parentPort } from "node:worker_threads";
import type { EntryRow } from "@/lib/ledger/read";
import { checkStretch } from "@/lib/proof/stretch";

parentPort?.on("message", (rows: EntryRow[]) => {
  const entries = rows.map(([seq, arrived, envelope, prevHash, recordedBy]) => ({
    seq,
    arrived,
    envelope,
    prevHash,
    recordedBy,
  }));
  parentPort?.postMessage(checkStretch(entries));
});
