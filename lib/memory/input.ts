import { z } from "zod";
import { characters, scopeName } from "@/lib/input";

/** PowerContext's client sends null for what it leaves out. */
export function orElse<Schema extends z.ZodType>(schema: Schema, fallback: z.output<Schema> & {}) {
  return schema.nullish().transform((value) => value ?? fallback);
}

export const inScope = z.object({ scope_id: scopeName });
export const query = characters(8192);
