import { tryParseJson } from "@/lib/json/parse";
import type { Path } from "@/lib/json/pointer";
import { isObject, type Json, mapLeaves, stringifyJson } from "@/lib/json/value";

export const REDACTED = "[REDACTED]";

/** Names that end as a credential's does: `private_key` and `X-Api-Key`, but not `max_tokens`. */
const CREDENTIAL =
  "(?:pass(?:word|wd|phrase)s?|secrets?|token|credentials?|authorization|cookies?|(?:api|access|private|secret|signing|encryption)[_-]?keys?)";
const CREDENTIAL_NAME = new RegExp(`${CREDENTIAL}$`, "i");

/** In each, the first group stays and the rest goes. None reads far ahead and then fails, so all are linear. */
const SECRETS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[^-]+/g,
  /(\b(?:Bearer|Basic) )(?=[a-z]{0,20}[A-Z\d_])[\w.~+/=-]{16,}/g,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /()\b(?:csk_|whsec_|sk[-_]|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{16,}/g,
  new RegExp(String.raw`(${CREDENTIAL}(?:\\*["'])? ?[:=] ?\\*")[^"\\]+(?:\\[^"][^"\\]*)*`, "gi"),
  new RegExp(String.raw`(${CREDENTIAL}(?:'? ?[:=] ?'|=))[^\s"'&\\]+`, "gi"),
];

/** The text without whatever in it looks like a secret. */
export function redactText(text: string): string {
  return SECRETS.reduce((left, secret) => left.replace(secret, `$1${REDACTED}`), text);
}

/** A leaf as it may be kept, given the names above it. */
export function redactLeaf(leaf: Json, path: Path): Json {
  if (leaf === null || typeof leaf === "boolean") return leaf;
  if (path.some((name) => typeof name === "string" && CREDENTIAL_NAME.test(name.slice(-30)))) return REDACTED;
  return typeof leaf === "string" ? redact(leaf) : leaf;
}

/** As `redactText`, but JSON stays JSON and is read for its names too, also where a string holds more of it. */
export function redact(text: string): string {
  const json = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
  if (!isObject(json) && !Array.isArray(json)) return redactText(text);
  const redacted = stringifyJson(mapLeaves(json, redactLeaf));
  return redacted === stringifyJson(json) ? text : redacted;
}
