import { and, type SQL, type SQLWrapper, sql } from "drizzle-orm";

/** Whether a column of JSON text holds every word, in any case. They are looked for as JSON spells them. */
export function holdsWords(json: SQLWrapper, text = ""): SQL | undefined {
  const words = text.split(/\s+/).filter(Boolean);
  return and(
    ...words.map((word) => sql`${json} ~ ${[...JSON.stringify(word).slice(1, -1)].map(inAnyCase).join("")}`),
  );
}

/** Spelled out, because what Postgres knows of case depends on the database's locale. */
function inAnyCase(character: string): string {
  const forms = [character, character.toLowerCase(), character.toUpperCase()].filter(
    (form) => [...form].length === 1,
  );
  return `[${[...new Set(forms)].map((form) => `\\U${form.codePointAt(0)?.toString(16).padStart(8, "0")}`).join("")}]`;
}
