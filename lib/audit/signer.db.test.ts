import { once } from "node:events";
import path from "node:path";
import { serve } from "@hono/node-server";
import { expect, inject, test } from "vitest";
import { operatorIn } from "@/lib/access/authenticate";
import { newId } from "@/lib/access/tokens";
import { WrittenHeads } from "@/lib/ledger/written";
import { readCheckpoint } from "@/lib/proof/checkpoint";
import { stored, tamperings } from "@/test/chains";
import { countersign } from "@/test/cli";
import { entriesOf, overwrite, signedWorkspace } from "@/test/rewrite";
import { router, services, settings, tamper } from "@/test/workspace";
import { clearAlarm } from "./clear-alarm";
import { readSigning } from "./proof-store";
import { getAlarm } from "./read-chain";
import { Signer } from "./signer";
import { verifyChain } from "./verify-chain";

const { db, signer } = services;
const replica = (directory = newId("replica"), secret = services.secret) =>
  new Signer(db, new WrittenHeads(), secret, path.join(settings.dataDir, directory));
const clear = (ws) => clearAlarm({ ...services, actor: operatorIn(ws.id) }, { reason: "Restored" });

/** As a restore from an older backup leaves it: sound, and signed, but without the last call. */
async function rollBack(ws) {
  const kept = (await entriesOf(ws)).slice(0, -3);
  await overwrite(ws, { ...stored(kept, signer.keyOf(ws.id)), resigned: true });
  await tamper(`delete from reviews where workspace = '${ws.id}' and seq >= ${kept.length}`);
}

test("the background pass signs what is new, and finds a rollback in an idle chain", async () => {
  const ws = await signedWorkspace();
  await ws.submit();
  await signer.signWhatIsNew();
  expect(readCheckpoint((await readSigning(db, ws.id)).checkpoint).size).toBe((await entriesOf(ws)).length);
  await rollBack(ws);
  await signer.signWhatIsNew();
  expect((await getAlarm(await ws.sam.context())).reason).toContain("rolled back");
});

test("during an alarm nothing is signed, exports say so, and calls go on", async () => {
  const ws = await signedWorkspace();
  await rollBack(ws);
  const { checkpoint } = await readSigning(db, ws.id);
  for (const _ of [1, 2]) await ws.submit();
  for (const route of ["/chain/checkpoint", `/reviews/${ws.approved.id}/receipt`]) {
    expect((await ws.sam.get(route)).body.code).toBe("alarm_raised");
  }
  expect((await ws.sam.get("/chain/export")).body).toMatchObject({ checkpoint: null, unsigned: true });
  expect((await readSigning(db, ws.id)).checkpoint).toBe(checkpoint);
});

test.each([
  ["removing it", "update signing set alarm = null"],
  ["removing the row", "delete from signing"],
  [
    "a forged clearing",
    `update signing set alarm = null, checkpoint = null, clearing = '{"at":"9","head":HEAD,"mac":"x"}'`,
  ],
])("an alarm comes back after %s, and after a restart", async (_, statement) => {
  const [ws, directory] = [await signedWorkspace(), newId("replica")];
  await replica(directory).seal(ws.id);
  await rollBack(ws);
  const { head } = await replica(directory).seal(ws.id);
  await tamper(`${statement.replace("HEAD", JSON.stringify(head))} where workspace = '${ws.id}'`);
  expect((await replica(directory).seal(ws.id)).alarm).not.toBeNull();
});

test("entries that this process wrote cannot be rewritten before they are signed", async () => {
  const ws = await signedWorkspace();
  await ws.kim.decide(await ws.submit(), { decision: "approve" });
  await ws.submit();
  await overwrite(ws, tamperings(await entriesOf(ws)).at(-2));
  await ws.submit();
  expect((await signer.seal(ws.id)).alarm.reason).toContain("rewritten");
});

test("a new replica starts from the stored checkpoint, so only a saved one shows it a new history", async () => {
  const ws = await signedWorkspace();
  const { checkpoint } = await signer.seal(ws.id);
  await overwrite(ws, tamperings(await entriesOf(ws), signer.keyOf(ws.id)).at(-1));
  const ctx = { ...(await ws.sam.context()), signer: replica() };
  expect((await verifyChain(ctx)).ok).toBe(true);
  expect((await verifyChain(ctx, { checkpoint })).code).toBe("history_rewritten");
});

test("a replica with another secret raises the alarm", async () => {
  const ws = await signedWorkspace();
  expect((await replica(undefined, "another secret").seal(ws.id)).alarm.reason).toContain("secret");
});

test("replicas that sign while calls are written never alarm each other", async () => {
  const ws = await signedWorkspace();
  const work = async (each) => {
    for (let round = 0; round < 15; round++) {
      await ws.submit();
      expect((await each.seal(ws.id)).alarm).toBeNull();
    }
  };
  await Promise.all([signer, replica(), replica()].map(work));
  expect((await ws.sam.get("/chain/verify")).body.ok).toBe(true);
});

test("the command clears the alarm for every replica, beside a running server, and on the record", async () => {
  const [ws, other] = [await signedWorkspace(), replica()];
  const { checkpoint: abandoned } = await other.seal(ws.id);
  await rollBack(ws);
  const server = serve({ fetch: router.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  const env = { ...inject("environment"), PORT: server.address().port };
  const result = await countersign(["clear-alarm", ws.id, "--reason", "Restored"], env).finally(() =>
    server.close(),
  );
  expect(result).toMatchObject({ code: 0 });

  expect((await other.seal(ws.id)).alarm).toBeNull();
  expect((await ws.sam.get("/chain/verify?full=true")).body.does_not_prove[0]).toContain("cleared an alarm");
  expect((await ws.chain()).at(-1).envelope).toMatchObject({
    method: "countersign.clear_alarm",
    params: { from: "service:operator", reason: "Restored", abandoned },
  });

  // One clearing excuses one rollback.
  await ws.submit();
  await other.seal(ws.id);
  await rollBack(ws);
  expect((await other.seal(ws.id)).alarm).not.toBeNull();
});

test("only the operator clears, only an alarm, and never over broken links", async () => {
  const ws = await signedWorkspace();
  await expect(clear(ws)).rejects.toMatchObject({ code: "no_alarm" });
  await overwrite(ws, tamperings(await entriesOf(ws))[1]);
  await expect(clear(ws)).rejects.toMatchObject({ code: "chain_broken" });
  await expect(clearAlarm(await ws.admin.context(), { reason: "r" })).rejects.toMatchObject({
    code: "forbidden",
  });
  const asAdmin = { method: "POST", headers: { authorization: `Bearer ${ws.admin.key}` }, body: "{}" };
  expect((await router.request(`/api/alarms/${ws.id}/clear`, asAdmin)).status).toBe(401);
});
