import { type OutputUnit, Validator } from "@cfworker/json-schema";
import { toPath, valueAt } from "./pointer";
import { isNumber, type Json, jsonEquals, mapLeaves } from "./value";

export interface Violation {
  path: string[];
  message: string;
}

/** These only say that something beneath them failed. */
const SUMMARIES = new Set([
  ...["$ref", "$dynamicRef", "allOf", "if", "properties", "patternProperties", "items", "prefixItems"],
  ...["additionalProperties", "additionalItems", "unevaluatedProperties", "unevaluatedItems"],
]);
const MAX_VIOLATIONS = 20;
const NO_OPTION_FITS = "The value fits none of the allowed forms.";

/**
 * Where `edited` breaks a JSON Schema. Values that the edit left alone are excused: models send `"5"`
 * for an integer, and their tools take it. A schema that cannot be read finds nothing, and none is
 * ever fetched. Schemas come from agents and can be made to run for ever, so callers set a time limit.
 */
export function findViolations(schema: Json, original: Json, edited: Json): Violation[] {
  const errors = validate(schema, edited);
  if (errors.length === 0) return [];
  const identify = (error: OutputUnit): string => `${error.instanceLocation} ${error.keywordLocation}`;
  const excused = new Set(validate(schema, original).map(identify));

  const violations: Violation[] = [];
  for (const error of errors) {
    if (SUMMARIES.has(error.keyword) || violations.length === MAX_VIOLATIONS) continue;
    const path = toPath(decodeURIComponent(error.instanceLocation.slice(1)));
    if (excused.has(identify(error)) && jsonEquals(valueAt(original, path), valueAt(edited, path))) continue;
    violations.push({ path, message: reword(error) });
  }
  // "Matches none of the options" says less than the first option's own complaint.
  const specific = violations.filter(({ message }) => message !== NO_OPTION_FITS);
  return specific.length > 0 ? specific : violations;
}

function validate(schema: Json, value: Json): OutputUnit[] {
  const options = { draft: "2020-12", shortCircuit: false, formatAssertions: false } as const;
  try {
    return new Validator(withDoubles(schema) as object, options).validate(withDoubles(value)).errors;
  } catch {
    // Such as a remote `$ref`, or a pattern that only Python reads. The tool still checks its own input.
    return [];
  }
}

function reword({ keyword, error }: OutputUnit): string {
  if (keyword === "anyOf") return NO_OPTION_FITS;
  if (keyword === "false") return "The tool takes no such argument.";
  return error.replace(/^Instance/, "The value").slice(0, 300);
}

function withDoubles(value: Json): Json {
  return mapLeaves(value, (leaf) => (isNumber(leaf) ? Number(String(leaf)) : leaf));
}
