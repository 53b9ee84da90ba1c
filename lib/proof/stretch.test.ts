import { expect, test } from "vitest";
import { KEY, leavesOf, soundChain, stored, tamperings } from "@/test/chains";
import { checkStretch } from "./stretch";
import { verifyServed } from "./verify-served";

const sound = soundChain();
const trust = { key: KEY.verifierKey, checkpoints: [stored(sound.slice(0, 7)).checkpoint] };

/** With no `width`, it reads every entry in turn. */
async function verify({ entries, head, checkpoint }, width?: number) {
  const between = (from, to) => entries.filter(({ seq }) => seq >= from && seq < to);
  const end = entries.at(-1).seq + 1;
  const starts = width ? Array.from({ length: Math.ceil(end / width) }, (_, i) => i * width) : [];
  let read = 0;
  const source = {
    getLeaves: async ({ from, to }) => leavesOf(sound).slice(from, to),
    async getRange({ from = -Infinity, to }) {
      read += between(from, to).length;
      return between(from, to);
    },
  };
  const seal = { head: { length: end, hash: head, end }, checkpoint, key: KEY.verifierKey, alarm: null };
  const stretches = starts.flatMap((from) => checkStretch(between(from, from + width).values()) ?? []);
  return { verdict: (await verifyServed(source, seal, { trust, stretches })).verdict, read };
}

test("stretches are not read again, but for the first and one that an earlier checkpoint ends in", async () => {
  expect(await verify(stored(sound), 4)).toMatchObject({ verdict: { ok: true }, read: 8 });
});

test.each([
  { name: "a sound chain", ...stored(sound) },
  { name: "an entry before the first", ...stored(sound), entries: [{ ...sound[0], seq: -1 }, ...sound] },
  ...tamperings(sound),
])("$name gets the same verdict in stretches of any width", async (chain) => {
  const { verdict } = await verify(chain);
  for (const width of [1, 2, 3, 4, 8]) expect((await verify(chain, width)).verdict).toEqual(verdict);
});
