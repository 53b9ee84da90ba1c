// A backup is gzipped JSON Lines: the header, then each table's heading and pages, then a checksum.
import { z } from "zod";
import { deriveSecret } from "@/lib/access/tokens";

export const FORMAT = "countersign-backup";
/** Of this layout, not of the schema. Whoever raises it keeps the earlier ones readable. */
export const VERSION = 1;

export const header = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  taken_at: z.iso.datetime(),
  /** The schema that the rows fit: the time stamps of the migrations that had run, in order. */
  migrations: z.array(z.number()),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
  secret_check: z.string(),
  secret: z.string().optional(),
});

export const heading = z.object({ table: z.string(), columns: z.array(z.string()) });

export type Header = z.output<typeof header>;
export type Heading = z.output<typeof heading>;
/** A JSON array of rows, each an array of its values as Postgres spells them. Only Postgres parses it. */
export type Page = string;

export interface Backup {
  header: Header;
  parts: AsyncIterable<Heading | Page>;
}

/** Tells the right secret from a wrong one, and gives nothing of it away. */
export function secretCheck(secret: string): string {
  return deriveSecret(secret, "the secret of a backup");
}
