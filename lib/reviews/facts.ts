import { toPointer } from "@/lib/json/pointer";
import { isNumber, type Json, type JsonObject, leavesOf } from "@/lib/json/value";

/** Something that history has to say about one value in a call. */
export type Fact = { pointer: string } & (
  | { kind: "new-value"; among: number }
  | { kind: "large-number"; times: number; usual: number }
);

/** With fewer values than this, nothing is usual yet. */
const MIN_SAMPLES = 5;
const MAX_FACTS = 50;

/** Learns what is usual from the arguments that were approved before, and returns a judge of new ones. */
export function learnFrom(approved: readonly JsonObject[]): (args: JsonObject) => Fact[] {
  const samples = new Map<string, Json[]>();
  for (const [path, value] of approved.flatMap(leavesOf)) {
    const values = samples.get(fieldOf(path)) ?? [];
    samples.set(fieldOf(path), values);
    values.push(value);
  }
  const norms = new Map([...samples].map(([field, values]) => [field, normOf(values)]));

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
        if (norm?.known && !isNumber(value) && !norm.known.has(value)) {
          return [{ pointer: toPointer(path), kind: "new-value", among: approved.length }];
        }
        return [];
      })
      .slice(0, MAX_FACTS);
}

interface Norm {
  /** Only for a field whose values recur. In free text every value is new, and that is no news. */
  known?: Set<Json>;
  sizes?: { usual: number; high: number };
}

function normOf(values: Json[]): Norm {
  const known = new Set(values);
  const recurring = values.length >= MIN_SAMPLES && known.size <= values.length * 0.6;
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
