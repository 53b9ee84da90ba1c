import { toPointer } from "@/lib/json/pointer";
import { isNumber, type Json, type JsonObject, leavesOf, stringifyJson } from "@/lib/json/value";

/** Something that history has to say about one value in a call. */
export type Fact = { pointer: string } & (
  | { kind: "new-value"; among: number }
  | { kind: "large-number"; times: number; usual: number }
);

/** With fewer values than this, nothing is usual yet. */
const MIN_SAMPLES = 5;
/** Values recur if at most this share of them differ. Numbers must be few enough to be ids, not amounts. */
const MAX_VARIETY = { text: 0.6, numbers: 0.05 };
const MAX_FACTS = 50;

/** Learns what is usual from the arguments that were approved before, and returns a judge of new ones. */
export function learnFrom(approved: readonly JsonObject[]): (args: JsonObject) => Fact[] {
  const leaves = approved.flatMap(leavesOf);
  const samples = new Map<string, Json[]>();
  for (const [path, value] of leaves) {
    const values = samples.get(fieldOf(path)) ?? [];
    samples.set(fieldOf(path), values);
    values.push(value);
  }
  const norms = new Map([...samples].map(([field, values]) => [field, normOf(values)]));
  // Where the keys are data, such as file names, a new one is no news.
  const fieldsRecur = approved.length >= MIN_SAMPLES && samples.size <= leaves.length * MAX_VARIETY.text;

  return (args) =>
    leavesOf(args)
      .flatMap(([path, value]): Fact[] => {
        const norm = norms.get(fieldOf(path));
        const size = sizeOf(value);
        if (norm?.sizes && size !== undefined && size > 3 * norm.sizes.high) {
          const { usual } = norm.sizes;
          const times = Math.min(Math.round(size / usual), Number.MAX_SAFE_INTEGER);
          return [{ pointer: toPointer(path), kind: "large-number", times, usual }];
        }
        const isNew = norm ? norm.known && !norm.known.has(stringifyJson(value)) : fieldsRecur;
        return isNew ? [{ pointer: toPointer(path), kind: "new-value", among: approved.length }] : [];
      })
      .slice(0, MAX_FACTS);
}

interface Norm {
  /** As JSON, and only for a field whose values recur. In free text every value is new, and that is no news. */
  known?: Set<string>;
  sizes?: { usual: number; high: number };
}

function normOf(values: Json[]): Norm {
  const known = new Set(values.map((value) => stringifyJson(value)));
  const variety = MAX_VARIETY[values.some(isNumber) ? "numbers" : "text"];
  const recurring = values.length >= MIN_SAMPLES && known.size <= values.length * variety;
  const sizes = values.flatMap((value) => (isNumber(value) && sizeOf(value)) || []).sort((a, b) => a - b);
  const [usual, high] = [0.5, 0.95].map((share) => sizes[Math.floor(sizes.length * share)]);
  return {
    known: recurring ? known : undefined,
    sizes: sizes.length >= MIN_SAMPLES && usual && high ? { usual, high } : undefined,
  };
}

/** The items of a list count as one field. */
function fieldOf(path: readonly (string | number)[]): string {
  return toPointer(path.map((step) => (typeof step === "number" ? "-" : step)));
}

/** Tools take "9000" for a number, so it is measured as one. */
function sizeOf(value: Json): number | undefined {
  const size = isNumber(value) || typeof value === "string" ? Math.abs(Number(String(value))) : Number.NaN;
  return Number.isNaN(size) ? undefined : size;
}
