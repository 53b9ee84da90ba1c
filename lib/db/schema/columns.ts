import { customType } from "drizzle-orm/pg-core";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/value";

// JSON is kept as text throughout: jsonb refuses \u0000, reorders keys and respells numbers.

/** JSON whose only numbers are safe integers. */
export function jsonText<T>() {
  return customType<{ data: T; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => JSON.stringify(value),
    fromDriver: (text) => JSON.parse(text),
  })();
}

/** JSON whose numbers keep their digits. */
export function exactJsonText<T>() {
  return customType<{ data: T; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => stringifyJson(value),
    fromDriver: (text) => parseJson(text) as T,
  })();
}

/** A moment, which the code handles as the ISO text that the chain holds. */
export const instant = customType<{ data: string; driverData: string }>({
  dataType: () => "timestamptz",
  fromDriver: (text) => new Date(text).toISOString(),
});

export const bytes = customType<{ data: Uint8Array }>({ dataType: () => "bytea" });
