import { describe, expect, test } from "vitest";
import { argsDigestOf } from "@/lib/chap/run";
import {
  AGENT,
  Forger,
  IDA,
  KEY,
  leavesOf,
  OTHER_KEY,
  SAM,
  soundChain,
  stored,
  tamperings,
} from "@/test/chains";
import { checkInBrowser } from "./browser-check";

const sound = soundChain();

function serving({ entries, head, checkpoint }, { key = KEY, leaves = leavesOf(sound) } = {}) {
  const end = entries.at(-1).seq + 1;
  const read = [];
  return {
    read,
    getSeal: async () => ({
      head: { length: end, hash: head, end },
      checkpoint,
      key: key.verifierKey,
      alarm: null,
    }),
    getLeaves: async ({ from, to }) => leaves.slice(from, to).slice(0, 6),
    async getRange({ from = 0, to }) {
      const page = entries.filter(({ seq }) => seq >= from && seq < to).slice(0, 4);
      read.push(...page.map(({ seq }) => seq));
      return page;
    },
  };
}

const visit = (server, remembered, mode = "full") =>
  checkInBrowser({ server, remembered, rereadUpTo: mode === "quick" ? 0 : undefined });
const { remember } = await visit(serving(stored(sound)));

describe.each(tamperings(sound))("$name", (tampered) => {
  test("is caught, and the browser keeps what it knew", async () => {
    const result = await visit(serving(tampered), remember);
    expect(result).toMatchObject({ verdict: { ok: false, first_bad_seq: tampered.seq }, remember });
  });

  // A first visit has nothing to hold a new history against.
  if (tampered.resigned) return;
  test("is caught on a first visit too", async () => {
    const result = await visit(serving(tampered));
    expect(result).toMatchObject({
      verdict: { ok: false, first_bad_seq: tampered.seq },
      remember: undefined,
    });
  });
});

test("a quick visit reads only what is new, says so, and remembers as a full one would", async () => {
  const first = await visit(serving(stored(sound.slice(0, 9))), undefined, "quick");
  expect(first).toMatchObject({ verdict: { ok: true, subject: "chain" } });

  const [server, progress] = [serving(stored(sound)), []];
  const remembered = JSON.parse(JSON.stringify(first.remember));
  const second = await checkInBrowser({
    server,
    remembered,
    rereadUpTo: 8,
    onProgress: (each) => progress.push(each),
  });
  expect(second).toMatchObject({ remember, verdict: { ok: true, subject: "new_entries" } });
  expect(server.read).toEqual(sound.slice(9).map(({ seq }) => seq));
  expect(progress.at(-1)).toEqual({ done: 7, total: 7 });
  expect(await visit(serving(stored(sound)), remember, "quick")).toMatchObject({
    verdict: { ok: true, subject: "new_entries" },
  });
});

test.each([
  ["history_rewritten", serving(tamperings(sound).at(-1))],
  ["entry_missing", serving(stored(sound.slice(0, 9)))],
  ["key_changed", serving(stored(sound, OTHER_KEY), { key: OTHER_KEY })],
  ["checkpoint_missing", serving({ ...stored(sound), checkpoint: null })],
])("a quick visit finds %s", async (code, server) => {
  expect(await visit(server, remember, "quick")).toMatchObject({ verdict: { ok: false, code }, remember });
});

test("leaves that do not give the signed root cannot put the blame on an entry", async () => {
  const leaves = leavesOf(sound).with(1, "0".repeat(64));
  const { verdict } = await visit(serving(tamperings(sound).at(-2), { leaves }));
  expect(verdict).toMatchObject({ code: "root_mismatch", first_bad_seq: null });
});

test("a full check replays", async () => {
  const chain = new Forger();
  chain.add("decide.approve", IDA, chain.submit());
  expect((await visit(serving(stored(chain.entries)))).verdict.code).toBe("not_authorised");
});

test("a call that ran with other arguments is counted on every visit, though it is read only once", async () => {
  const chain = new Forger();
  const call = chain.submit({ differs: true });
  const { task_id } = call;
  chain.add("decide.approve", SAM, call);
  const args_digest = argsDigestOf({ args: { differs: true } });
  chain.add("countersign.claim", AGENT, { task_id, claimant: "a", args_digest });
  const before = await visit(serving(stored(chain.entries)));
  chain.add("countersign.outcome", AGENT, { task_id, status: "succeeded", args: {}, differs: true });

  const server = serving(stored(chain.entries));
  const after = await visit(server, before.remember, "quick");
  const again = await visit(server, after.remember, "quick");
  expect([before, after, again].map(({ verdict }) => verdict.differing)).toEqual([0, 1, 1]);
});
