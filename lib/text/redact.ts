import { tryParseJson } from "@/lib/json/parse";
import type { Path } from "@/lib/json/pointer";
import { type Json, mapLeaves, stringifyJson } from "@/lib/json/value";

const REDACTED = "[REDACTED]";

/** Names that end as a credential's does: `private_key` and `X-Api-Key`, but not `max_tokens`. */
const CREDENTIAL =
  "(?:pass(?:word|wd|phrase)s?|pwd|secrets?|token|credentials?|auth(?:orization)?|cookies?|(?:api|access|private|secret|signing|encryption)[_-]?keys?)";
const CREDENTIAL_NAME = new RegExp(`${CREDENTIAL}$`, "i");
const IS = String.raw`(?:\\{0,8}["'])?[ \t]{0,8}[:=][ \t]{0,8}`;

/** In each, the first group stays and the rest goes. None reads far ahead and then fails, so all are linear. */
const SECRETS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[^-]+/g,
  /(\b(?:Bearer|Basic) )(?=[a-z]{0,20}[A-Z\d_])[\w.~+/=-]{16,}/g,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/"']{1,200}(?=@)/g,
  /()\b(?:csk_|whsec_|sk[-_]|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{16,}/g,
  /((?:cookie|authorization): {0,8})[^\s"'\\][^\r\n"'\\]*/gi,
  new RegExp(String.raw`(${CREDENTIAL}${IS}\\{0,8}")[^"\\]+(?:\\[^"][^"\\]*)*`, "gi"),
  new RegExp(`(${CREDENTIAL}${IS}')[^'\\n]+`, "gi"),
  // After a colon a short word is more likely prose, as in "the password: it expired".
  new RegExp(String.raw`(${CREDENTIAL}(?:=|${IS}(?=\S{6})))(?!-----)[^\s"'&\\[{]+`, "gi"),
];

/** Of JSON within JSON, so much is parsed and the rest read as text. Each level may double the backslashes. */
const PARSED = { texts: 50, levels: 3 };

/** The text without whatever in it looks like a secret. */
export function redactText(text: string): string {
  return SECRETS.reduce((left, secret) => left.replace(secret, `$1${REDACTED}`), text);
}

/** A leaf as it may be kept, given the names above it. */
export function redactLeaf(leaf: Json, path: Path, redactString = redactText): Json {
  if (leaf === null || typeof leaf === "boolean") return leaf;
  const isCurrency = path.at(-1) === "token" && /^[A-Z]{2,6}$/.test(String(leaf));
  const isSecret = path.some((name) => typeof name === "string" && CREDENTIAL_NAME.test(name.slice(-30)));
  if (isSecret && !isCurrency) return REDACTED;
  return typeof leaf === "string" ? redactString(leaf) : leaf;
}

/** As `redactText`, but JSON stays JSON and is read for its names too, also where a string holds more of it. */
export function redact(whole: string): string {
  let parses = 0;
  const redactString = (text: string, level: number): string => {
    const looksLikeJson = /^\s*(\[\s*)*\{\s*"/.test(text.slice(0, 100));
    const json = looksLikeJson && level < PARSED.levels && parses++ < PARSED.texts && tryParseJson(text);
    if (!json) return redactText(text);
    const within = (inner: string): string => redactString(inner, level + 1);
    const redacted = stringifyJson(mapLeaves(json, (leaf, path) => redactLeaf(leaf, path, within)));
    return redacted === stringifyJson(json) ? text : redacted;
  };
  return redactString(whole, 0);
}
