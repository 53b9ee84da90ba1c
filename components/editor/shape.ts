import { toPath, valueAt } from "@/lib/json/pointer";
import { isObject, type Json, type JsonKind, type JsonObject, kindOf } from "@/lib/json/value";

/** What a form needs to know of a JSON Schema. Anything that it does not understand, it leaves open. */
export interface Shape {
  kinds: JsonKind[];
  description?: string;
  choices?: Json[];
  fallback?: Json;
  properties: JsonObject;
  required: Json[];
  items?: Json;
}

/** References may go round in a circle, and unions may be vast. */
const MAX_SCHEMAS = 30;
const MAX_CHOICES = 200;
const EMPTY = { string: "", number: 0, boolean: false, null: null, array: [], object: {} } satisfies Record<
  JsonKind,
  Json
>;

export function shapeOf(root: Json, schema: Json | undefined): Shape {
  const parts = [schema].filter(isObject);
  for (const { $ref, anyOf, oneOf, allOf } of parts) {
    const referred =
      typeof $ref === "string" && $ref.startsWith("#") ? valueAt(root, toPath($ref.slice(1))) : undefined;
    const more = [referred, anyOf, oneOf, allOf].flatMap((each) =>
      Array.isArray(each) ? each.slice(0, MAX_SCHEMAS) : [each],
    );
    parts.push(...more.filter(isObject).slice(0, MAX_SCHEMAS - parts.length));
  }

  const first = (keyword: string): Json | undefined =>
    parts.find((part) => part[keyword] !== undefined)?.[keyword];
  const types = parts.flatMap(({ type }) => type ?? []).map((type) => (type === "integer" ? "number" : type));
  const [description, properties, required] = [first("description"), first("properties"), first("required")];
  const valued = parts.filter((part) => (part.type && part.type !== "null") || part.enum);
  const choices = valued.every((part) => Array.isArray(part.enum))
    ? valued.flatMap((part) => part.enum ?? [])
    : [];
  return {
    kinds: [...new Set(types)].filter(
      (type): type is JsonKind => typeof type === "string" && Object.hasOwn(EMPTY, type),
    ),
    description: typeof description === "string" ? description.slice(0, 300).toWellFormed() : undefined,
    choices: choices.length > 0 && choices.length <= MAX_CHOICES ? choices : undefined,
    fallback: first("default"),
    properties: isObject(properties) ? properties : {},
    required: Array.isArray(required) ? required : [],
    items: first("items"),
  };
}

/** A value keeps its type, unless the tool takes no such type. A model's "5" is then edited as a number. */
export function kindToEdit(value: Json, { kinds }: Shape): JsonKind {
  const kind = kindOf(value);
  const wantsNumber = kind === "string" && kinds.includes("number") && !kinds.includes("string");
  return wantsNumber ? "number" : kind;
}

export function startingValue({ fallback, choices, kinds }: Shape): Json {
  return fallback ?? choices?.[0] ?? EMPTY[kinds.find((kind) => kind !== "null") ?? "string"];
}
