import { z } from "zod";
import { describePath } from "@/lib/json/pointer";
import { isObject, type Json, type JsonObject } from "@/lib/json/value";
import { Problem } from "@/lib/problem";

/** Checks input against its schema, or refuses it with the first field that is wrong. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = describePath((issue?.path ?? []) as (string | number)[]);
  throw new Problem("invalid_input", `${field && `${field}: `}${issue?.message}`.slice(0, 500));
}

// These two pass the value through untouched. zod's own records would drop a key named `__proto__`.
export const jsonValue = z.custom<Json>((value) => value !== undefined, "A value is required.");
export const jsonObject = z.custom<JsonObject>(isObject, "Expected a JSON object.").meta({ type: "object" });

/** A name or an id. These have columns of their own, and Postgres text cannot hold NUL. */
export function label(maxLength: number): z.ZodString {
  return z
    .string()
    .min(1, "Must not be empty.")
    .max(maxLength, `At most ${maxLength} characters.`)
    .refine((text) => !text.includes("\0") && text.isWellFormed(), "Must be Unicode text without NUL.");
}

/** A name that a person types, and may leave spaces around. */
export function typedLabel(maxLength: number) {
  return z.string().trim().pipe(label(maxLength));
}

/** A person's own words. They are kept exactly, but blank counts as absent. */
export const prose = z
  .string()
  .max(10_000, "At most 10,000 characters.")
  .nullish()
  .transform((text) => (text?.trim() ? text : undefined));

export const MAX_EXPIRY_SECONDS = 365 * 24 * 3600;

/** A whole number from a query string. */
export const wholeNumber = z.coerce.number<string | number>().int().min(0);

/** Reads no further than it must, so that a huge list is refused at once. */
export function list<Item extends z.ZodType>(item: Item, maxLength: number) {
  const cut = (value: unknown): unknown => (Array.isArray(value) ? value.slice(0, maxLength + 1) : value);
  return z.preprocess(cut, z.array(item).max(maxLength, `At most ${maxLength} items.`));
}

/** Text whose length is counted in code points, as PowerContext does. zod counts UTF-16 units. */
export function characters(max: number): z.ZodString {
  return z
    .string()
    .refine((text) => /\S/.test(text), "Must not be blank.")
    .refine(
      (text) => text.length <= max || (text.length <= 2 * max && [...text].length <= max),
      `At most ${max} characters.`,
    )
    .meta({ minLength: 1, maxLength: max });
}

/** As `label`, in code points. */
export function characterLabel(max: number): z.ZodString {
  return characters(max).refine((text) => !text.includes("\0"), "Must not hold NUL.");
}

/** Trimmed, since a precedent in "billing " would never be recalled. */
export const scopeName = z.string().trim().pipe(characterLabel(256));
