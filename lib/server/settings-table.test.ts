import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Log } from "@/test/scitt";
import { readSettings } from "./settings";

const matchesIn = (file, pattern) => [...readFileSync(file, "utf8").matchAll(pattern)];
const rows = matchesIn("docs/settings.md", /^\| `([A-Z_]+)` +\| (?:`(.+?)`)?/gm);

test("the docs' table has each setting once, and no other", () => {
  const declared = matchesIn("lib/server/settings.ts", /^ {2}([A-Z_]{4,}): /gm).map(([, name]) => name);
  expect(declared).toContain("PORT");
  expect(rows.map(([, name]) => name).sort()).toEqual(declared.sort());
});

test("each default that it gives is the real one", () => {
  // Some defaults show only when their feature is on.
  const features = { COUNTERSIGN_SCITT_URL: "https://scitt.example", COUNTERSIGN_SCITT_KEY: new Log().pem };
  const defaults = Object.fromEntries(rows.map(([, name, value]) => [name, value]));
  expect(defaults.PORT).toBeDefined();
  const plain = (variables) => JSON.parse(JSON.stringify(readSettings(variables)));
  expect(plain({ ...defaults, ...features })).toEqual(plain(features));
});
