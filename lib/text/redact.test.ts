import { expect, test } from "vitest";
import { redact } from "./redact";

test.each([
  '{"Private-Key": "hunter2"}',
  '{"headers": {"Authorization": ["hunter2"]}}',
  '{"pass\\u0077ord": "hunter2"}',
  '{"arguments": "{\\"clientSecret\\": \\"a\\\\\\"hunter2\\"}"}',
  '{"cut": "{\\"api_key\\": \\"hunter2\\", \\"more',
  "{'access_token': 'hunter2'}",
  "curl https://example.org?token=hunter2&a=1",
  "user: bob\npassword: hunter2",
  "aws_secret_access_key = hunter2",
  "Cookie: theme=dark; sid=hunter2",
  "Authorization: Token hunter2",
  '{"pwd": "hunter2"}',
  "postgres://app:p@hunter2@db.example.org/app",
  "PRIVATE_KEY=-----BEGIN PRIVATE KEY-----\nhunter2",
  "export DB_PASSWORD=hunter2",
  "postgres://app:hunter2@db.example.org/app",
  "Authorization: Bearer hunter2hunter2hunter2",
  "the key is csk_hunter2hunter2hunter2",
  "-----BEGIN EC PRIVATE KEY-----\nhunter2\n-----END EC PRIVATE KEY-----",
])("takes the secret out of %s, and a second pass changes nothing", (text) => {
  const redacted = redact(text);
  expect(redacted).not.toContain("hunter2");
  expect(redact(redacted)).toBe(redacted);
});

test.each([
  '{ "max_tokens": 100, "rate": 0.10, "key": "colour", "token": null }',
  '{"token": "USDC", "author": "Sam"}',
  "Reset the password: it expired. Basic responsibilities apply at https://example.org:8080/a@b.",
])("leaves %s as it is", (text) => {
  expect(redact(text)).toBe(text);
});

test("JSON within JSON, a hundred times over, is redacted and does not swell", () => {
  let text = "password=hunter2";
  for (let layer = 0; layer < 100; layer++) {
    const quoted = text.replace(/["\\]/g, (character) => (character === '"' ? "\\u0022" : "\\u005c"));
    text = `${'{"a":'.repeat(layer < 98 ? 1 : 60)}"${quoted}"${"}".repeat(layer < 98 ? 1 : 60)}`;
  }
  expect(redact(text)).not.toContain("hunter2");
  expect(redact(text).length).toBeLessThan(8 * text.length);
});
