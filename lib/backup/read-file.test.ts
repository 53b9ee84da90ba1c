import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { scratchFolders } from "@/test/scratch";
import { FORMAT, VERSION } from "./format";
import { readBackup } from "./read-file";
import { writeBackup } from "./write-file";

const newFolder = scratchFolders();
const directory = newFolder();

const header = {
  format: FORMAT,
  version: VERSION,
  taken_at: "2026-03-04T05:06:07.000Z",
  migrations: [1],
  sequences: [],
  secret_check: "check",
};
const parts = [
  { table: "notes", columns: ["body"] },
  '[["100 \u2028 é"],[null]]',
  `[["${"😀".repeat(200_000)}"]]`,
];
const sound = path.join(directory, "sound");
await writeBackup(sound, { header, parts });
const bytes = readFileSync(sound);
const text = gunzipSync(bytes).toString();

async function read(content) {
  const file = path.join(directory, "other");
  writeFileSync(file, content);
  const backup = await readBackup(file);
  const found = [];
  for await (const part of backup.parts) found.push(part);
  return { header: backup.header, parts: found };
}

test("a backup reads back as it was written", async () => {
  expect(await read(bytes)).toEqual({ header, parts });
});

test.each([
  ["an empty file", "", "is cut short"],
  ["an export", '{"audit": []}', "is not a Countersign backup"],
  ["another gzipped file", gzipSync("a\nb\n"), "is not a Countersign backup"],
  ["half of it", bytes.subarray(0, bytes.length / 2), "is cut short"],
  ["all but a byte", bytes.subarray(0, -1), "is cut short"],
  ["its lines without the checksum", gzipSync(text.replace(/\{"sha256".*\n/, "")), "is cut short"],
  ["a changed value", gzipSync(text.replace('"100 ', '"900 ')), "does not match its checksum"],
  ["two in one", Buffer.concat([bytes, bytes]), "goes on after its checksum"],
  [
    "a later format",
    gzipSync(text.replace('"version":1', '"version":2')),
    "in format 2, from a newer release",
  ],
])("%s is refused with its cause", async (_, content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test("a flipped bit is refused, or changes nothing", async () => {
  for (let place = 10; place < bytes.length; place += 97) {
    const found = await read(bytes.with(place, bytes[place] ^ 4)).catch((error) => error);
    if (found instanceof Error)
      expect(found.message).toMatch(/is corrupt|is cut short|is not a Countersign backup/);
    else expect(found).toEqual({ header, parts });
  }
});

test("a backup that fails leaves no file, and none replaces another", async () => {
  async function* failing() {
    yield* parts;
    throw new Error("The database went away");
  }
  const before = readdirSync(directory);
  await expect(writeBackup(path.join(directory, "new"), { header, parts: failing() })).rejects.toThrow(
    "went away",
  );
  await expect(writeBackup(sound, { header, parts: [] })).rejects.toThrow("already exists");
  expect(readdirSync(directory)).toEqual(before);
  expect(readFileSync(sound)).toEqual(bytes);
});
