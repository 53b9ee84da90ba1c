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
  "Reset the password: it expired. Basic responsibilities apply at https://example.org:8080/a@b.",
])("leaves %s as it is", (text) => {
  expect(redact(text)).toBe(text);
});
