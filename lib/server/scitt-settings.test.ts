import { expect, test } from "vitest";
import { Log } from "@/test/scitt";
import { readSettings } from "./settings";

const sound = { COUNTERSIGN_SCITT_URL: "https://scitt.example/v1/", COUNTERSIGN_SCITT_KEY: new Log().pem };

test("anchoring is off until it is given a service", () => {
  expect(readSettings({ COUNTERSIGN_SCITT_URL: " " }).scitt).toBeUndefined();
  expect(readSettings(sound).scitt).toMatchObject({ url: "https://scitt.example/v1", intervalSeconds: 300 });
});

test.each([
  ["URL", ""],
  ["URL", "scitt.example"],
  ["URL", "ftp://scitt.example"],
  ["URL", "https://sam:secret@scitt.example"],
  ["URL", "https://scitt.example?key=secret"],
  ["KEY", ""],
  ["KEY", "secret.pem"],
  ["TOKEN", "Bearer secret"],
  ["INTERVAL", "5m"],
  ["INTERVAL", "0"],
  ["TIMEOUT", "121"],
])("a %s of '%s' is refused in one line that names the setting", (name, value) => {
  const read = () => readSettings({ ...sound, [`COUNTERSIGN_SCITT_${name}`]: value });
  expect(read).toThrow(new RegExp(`^COUNTERSIGN_SCITT_${name}: Must (?!.*secret).+\\.$`));
});
