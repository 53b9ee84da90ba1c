import path from "node:path";
import { Readable } from "node:stream";
import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { operatorIn } from "@/lib/access/authenticate";
import { newId } from "@/lib/access/tokens";
import { clearAlarm } from "@/lib/audit/clear-alarm";
import { Signer } from "@/lib/audit/signer";
import { anchors } from "@/lib/db/schema";
import { WrittenHeads } from "@/lib/ledger/written";
import { verifyFile } from "@/lib/proof/verify-file";
import { anchoredWorkspace } from "@/test/anchoring";
import { stored } from "@/test/chains";
import { entriesOf, overwrite } from "@/test/rewrite";
import { services, settings, tamper } from "@/test/workspace";
import { MAX_EXPORTED_ANCHORS, sealWithAnchors } from "./export-anchors";

const { db, signer } = services;
const exportedSizes = async (ws, on = services) =>
  (await sealWithAnchors(on, ws.id)).anchors.map(({ size }) => size);

function replica(secret = services.secret) {
  const dataDir = path.join(settings.dataDir, newId("replica"));
  return { ...services, signer: new Signer(db, new WrittenHeads(), secret, dataDir) };
}

async function verifyExport(ws, format = "json") {
  const { text } = await ws.auditor.get(`/chain/export?format=${format}`);
  return verifyFile(Readable.from([Buffer.from(text)]), { scittKey: ws.service.log.pem });
}

/** Anchored twice, and then rolled back to the first anchor. */
async function rolledBack() {
  const ws = await anchoredWorkspace();
  const kept = await entriesOf(ws);
  await ws.anchor();
  await ws.submit();
  await ws.anchorLater();
  await overwrite(ws, { ...stored(kept, signer.keyOf(ws.id)), resigned: true });
  await tamper(`delete from reviews where workspace = '${ws.id}' and seq >= ${kept.length}`);
  return { ...ws, size: kept.length };
}

test.each(["json", "jsonl"])("a %s export's anchors verify against the service's key", async (format) => {
  const ws = await anchoredWorkspace();
  expect((await verifyExport(ws, format)).code).toBe("anchor_missing");
  for (const _ of [1, 2]) {
    await ws.anchorLater();
    await ws.submit();
  }
  const { ok, checks } = await verifyExport(ws, format);
  expect(ok).toBe(true);
  expect(checks).toContainEqual({
    name: "anchors",
    status: "passed",
    detail: expect.stringContaining("(2)"),
  });
});

test("an anchor that the chain contradicts is exported, though the signer has forgotten it", async () => {
  const ws = await rolledBack();
  const forgetful = replica();
  expect((await forgetful.signer.seal(ws.id)).alarm).toBeNull();
  expect(await exportedSizes(ws, forgetful)).toEqual([ws.size, ws.size + 3]);
});

test("once the alarm is cleared, exports drop the anchors that were given up, and anchoring goes on", async () => {
  const ws = await rolledBack();
  expect((await verifyExport(ws)).code).toBe("alarm_raised");
  await clearAlarm({ ...services, actor: operatorIn(ws.id) }, { reason: "Restored" });
  expect((await ws.listed()).status.latest).toBeNull();

  await ws.anchorLater();
  expect(await exportedSizes(ws)).toEqual([ws.size, ws.size + 1]);
  expect((await verifyExport(ws)).ok).toBe(true);
  expect((await ws.listed()).anchors).toHaveLength(3);
});

test("after a change of the root secret, exports drop the anchors of the old key", async () => {
  const ws = await anchoredWorkspace();
  await ws.anchor();
  const rekeyed = replica("another root secret");
  await clearAlarm({ ...rekeyed, actor: operatorIn(ws.id) }, { reason: "New secret" });
  expect(await exportedSizes(ws, rekeyed)).toEqual([]);
});

test("of many anchors an export carries an even spread with the newest, and the route pages through all", async () => {
  const ws = await anchoredWorkspace();
  await ws.anchor();
  const [first] = await db.delete(anchors).where(eq(anchors.workspace, ws.id)).returning();
  const numbers = Array.from({ length: 3 * MAX_EXPORTED_ANCHORS }, (_, i) => i + 1);
  await db.insert(anchors).values(numbers.map((turn) => ({ ...first, turn, size: turn })));
  expect(await exportedSizes(ws)).toEqual(numbers.filter((turn) => turn % 3 === 0));

  const listed = [];
  for (let query = ""; query !== "?cursor=null"; ) {
    const page = await ws.listed(query);
    listed.push(...page.anchors.map(({ size }) => size));
    query = `?cursor=${page.next}`;
  }
  expect(listed).toEqual(numbers.toReversed());
});
