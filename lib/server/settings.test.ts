import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Log } from "@/test/scitt";
import { readSettings } from "./settings";

describe("access", () => {
  const sound = {
    COUNTERSIGN_OIDC_ISSUER: "https://id.example/realm/.well-known/openid-configuration",
    COUNTERSIGN_OIDC_CLIENT_ID: "countersign",
    COUNTERSIGN_OIDC_CLIENT_SECRET: "hunter2",
  };

  test("an issuer may be given as its discovery address, and passwords go off only beside one", () => {
    expect(readSettings({ ...sound, COUNTERSIGN_PASSWORDS: "False" })).toMatchObject({
      oidc: { issuer: "https://id.example/realm" },
      passwords: false,
    });
    expect(() => readSettings({ COUNTERSIGN_PASSWORDS: "false" })).toThrow(/^COUNTERSIGN_PASSWORDS: /);
  });

  test.each([
    ["OIDC_ISSUER", ""],
    ["OIDC_ISSUER", "http://id.example"],
    ["OIDC_ISSUER", "http://localhost.id.example"],
    ["OIDC_CLIENT_ID", ""],
    ["OIDC_CLIENT_SECRET", " "],
    ["TRUSTED_PROXIES", "true"],
    ["TRUSTED_PROXIES", "2"],
    ["TRUSTED_PROXIES", "10.0.0.0/33"],
    ["KEY_RATE_LIMIT", "0"],
  ])("a %s of '%s' is refused in one line that names the setting", (name, value) => {
    const read = () => readSettings({ ...sound, [`COUNTERSIGN_${name}`]: value });
    expect(read).toThrow(new RegExp(`^COUNTERSIGN_${name}: Must .+\\.$`));
  });
});

describe("anchoring", () => {
  const sound = { COUNTERSIGN_SCITT_URL: "https://scitt.example/v1/", COUNTERSIGN_SCITT_KEY: new Log().pem };

  test("anchoring is off until it is given a service", () => {
    expect(readSettings({ COUNTERSIGN_SCITT_URL: " " }).scitt).toBeUndefined();
    expect(readSettings(sound).scitt).toMatchObject({
      url: "https://scitt.example/v1",
      intervalSeconds: 300,
    });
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
});

describe("docs/settings.md", () => {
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
});
