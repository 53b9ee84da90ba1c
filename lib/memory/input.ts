import { z } from "zod";

/** PowerContext counts lengths in code points, where zod counts UTF-16 units. */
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

/** These have columns of their own, and Postgres text cannot hold NUL. */
export function name(max: number): z.ZodString {
  return characters(max).refine((text) => !text.includes("\0"), "Must not hold NUL.");
}

/** PowerContext's client sends null for what it leaves out. */
export function orElse<Schema extends z.ZodType>(schema: Schema, fallback: z.output<Schema> & {}) {
  return schema.nullish().transform((value) => value ?? fallback);
}

export const scopeId = name(256);
export const inScope = z.object({ scope_id: scopeId });
export const query = characters(8192);
