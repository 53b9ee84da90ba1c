import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { exportOf, Forger, KEY, sign, soundChain, stored, tamperings } from "@/test/chains";
import { countersign } from "@/test/cli";
import { scratchFolders } from "@/test/scratch";

const newFolder = scratchFolders();
const directory = newFolder();

function saved(name, content) {
  writeFileSync(path.join(directory, name), typeof content === "string" ? content : JSON.stringify(content));
  return path.join(directory, name);
}

const sound = soundChain();
const earlier = ["--checkpoint", saved("earlier.txt", sign(sound.slice(0, -3)))];

test("a sound export exits with 0, and says what that proves", async () => {
  const { code, stdout } = await countersign([
    "verify",
    saved("a.json", exportOf(stored(sound))),
    "--key",
    KEY.verifierKey,
    ...earlier,
  ]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Verified\n16 entries.*✓ Earlier checkpoint.*It does not prove/s);
});

test.each(tamperings(sound))("$name exits with 1", async (tampered) => {
  const file = saved("b.json", exportOf(tampered));
  const { code, stdout } = await countersign([
    "verify",
    file,
    "--json",
    ...(tampered.resigned ? earlier : []),
  ]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    first_bad_seq: tampered.unnamed ? null : tampered.seq,
  });
});

test.each([
  ["a missing file", [path.join(directory, "none")]],
  ["an unknown option", ["--nonsense"]],
  ["a filtered export", [saved("c.json", { partial: true, filter: {}, audit: [] })]],
])("%s exits with 2", async (_, args) => {
  expect((await countersign(["verify", ...args])).code).toBe(2);
});

test("a file cannot write control characters to the terminal", async () => {
  const chain = new Forger();
  chain.add("countersign.resume", "\x1b[2JVerified", {});
  const { stdout } = await countersign(["verify", saved("d.json", exportOf(stored(chain.entries)))]);
  expect(stdout).toContain("\ufffd[2JVerified had no right");
});

// Never regenerate this file. If it fails, chains that people have stored no longer verify.
test("a chain written by version 0.1 still links, replays and matches its signature", async () => {
  const key =
    "countersign/wsp_myereo0x8414847629c24037+2ad518fd+AS0GExdOEsLBFsbUN2CkCKrosDAuTs6rNA201WLJTN2F";
  const { stdout } = await countersign(["verify", "test/stored/chain-0.1.jsonl", "--key", key, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: true,
    head: "sha256:ff46ba2febf2619e13a4f38a35951388f9833857394223dac0e83d50477c6e2d",
    checks: expect.arrayContaining([expect.objectContaining({ name: "replay", status: "passed" })]),
  });
});
