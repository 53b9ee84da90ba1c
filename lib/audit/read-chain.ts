import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Entry, Head } from "@/lib/chap/link";
import type { Context } from "@/lib/context";
import { parseInput, wholeNumber } from "@/lib/input";
import { readEntries, readHead } from "@/lib/ledger/read";

// The raw material for a check that is made elsewhere, such as in the browser.

export function getHead({ db, actor }: Context): Promise<Head & { end: number }> {
  requirePermission(actor.role, "readAll");
  return readHead(db, actor.workspace);
}

const rangeInput = z.object({ from: wholeNumber.optional(), to: wholeNumber });

export function getRange({ db, actor }: Context, input: z.input<typeof rangeInput>): Promise<Entry[]> {
  requirePermission(actor.role, "readAll");
  return readEntries(db, actor.workspace, parseInput(rangeInput, input));
}
