import { expect, test } from "vitest";
import { readSettings } from "./settings";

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
