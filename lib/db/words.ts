import { and, type SQL, type SQLWrapper, sql } from "drizzle-orm";

/** Whether a column of JSON text holds every word, in any case. They are looked for as JSON spells them. */
export function holdsWords(json: SQLWrapper, text = ""): SQL | undefined {
  const words = text.split(/\s+/).filter(Boolean);
  return and(
    ...words.map((word) => sql`strpos(lower(${json}), lower(${JSON.stringify(word).slice(1, -1)})) > 0`),
  );
}
