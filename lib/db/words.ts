import { and, type SQL, type SQLWrapper, sql } from "drizzle-orm";

/** Whether a column of JSON text holds every word, in any case. */
export function holdsWords(json: SQLWrapper, text = ""): SQL | undefined {
  return and(...wordsIn(text).map((word) => holdsWord(json, word)));
}

/** The words of a search, as JSON spells them. */
export function wordsIn(text: string): string[] {
  return text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => JSON.stringify(word).slice(1, -1));
}

/** The characters that match this one. What Postgres knows of case depends on the database's locale. */
export function casesOf(character: string): string[] {
  const forms = [character, character.toLowerCase(), character.toUpperCase()];
  return [...new Set(forms)].filter((form) => [...form].length === 1);
}

function holdsWord(json: SQLWrapper, word: string): SQL {
  // The C locale lowers ASCII alone, and this is several times as quick as a pattern.
  const isPlain = [...word].every((character) => character < "\x80" || casesOf(character).length === 1);
  if (isPlain) return sql`strpos(lower(${json} collate "C"), lower(${word}::text collate "C")) > 0`;
  const escaped = (form: string): string => `\\U${form.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  return sql`${json} ~ ${[...word].map((character) => `[${casesOf(character).map(escaped).join("")}]`).join("")}`;
}
