// Generates the other corrections that the labelled ones have to be found among.
import { readFileSync } from "node:fs";
import { type JsonObject, mapLeaves } from "@/lib/json/value";

export interface Correction {
  tool: string;
  args: JsonObject;
  edited?: JsonObject;
  rationale: string;
  tags?: string[];
}

/** A call, the change that a reviewer might make to it, and reasons by tag. Any text may hold `{slots}`. */
interface Mistake {
  tool: string;
  args: JsonObject;
  edit: JsonObject;
  edited: Record<string, string>;
  denied: Record<string, string>;
}

interface Vocabulary {
  words: Record<string, string>;
  names: Record<string, string>;
  asides: { en: string[]; zh: string[] };
}

type Random = () => number;

const read = (file: string) => readFileSync(new URL(file, import.meta.url), "utf8");
const squash = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

const mistakes: Mistake[] = JSON.parse(read("mistakes.json"));
const { words, names, asides }: Vocabulary = JSON.parse(read("words.json"));
const wordLists = new Map(Object.entries(words).map(([kind, list]) => [kind, list.split(" ")]));
const ranges: Record<string, [least: number, most: number]> = {
  few: [2, 9],
  hour: [10, 17],
  count: [12, 60],
  less: [100, 899],
  amount: [900, 30_000],
  serial: [100_000, 999_999],
};

/** A name found here is never generated: a second correction about it might be as right as the labelled one. */
const labelledSubjects = ["tuning.jsonl", "held-out.jsonl"]
  .flatMap((file) => read(file).trim().split("\n"))
  .map((line) => squash(JSON.stringify(JSON.parse(line).args)))
  .join(" ");

function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

function pick<T>(items: T[], position: number): T {
  return items[Math.floor(position * items.length)] as T;
}

/** Favours the start of a list, as real traffic favours a few tools and customers. */
function pickSkewed<T>(items: T[], random: Random): T {
  return pick(items, random() ** 2);
}

function draw(kind: string, random: Random): string | number {
  const range = ranges[kind];
  if (range) return range[0] + Math.floor(random() * (range[1] - range[0] + 1));
  const list = wordLists.get(kind);
  if (list) return pickSkewed(list, random);
  const pattern = names[kind];
  if (!pattern) throw new Error(`words.json has nothing for {${kind}}`);
  const name = String(slotFiller(random)(pattern));
  return labelledSubjects.includes(squash(name)) ? draw(kind, random) : name;
}

/**
 * Fills slots, each with one value throughout. `{person2}` is someone other than `{person}`, and
 * `{person:id}` and `{person:mail}` respell "Ada Voss" as `ada-voss` and `ada.voss`.
 */
function slotFiller(random: Random): (text: string) => string | number {
  const values = new Map<string, string | number>();
  const drawn = (slot: string): string | number => {
    while (!values.has(slot)) {
      const value = draw(slot.replace(/\d$/, ""), random);
      if (![...values.values()].includes(value)) values.set(slot, value);
    }
    return values.get(slot) as string | number;
  };
  return (text) => {
    if (/^\{\w+\}$/.test(text)) return drawn(text.slice(1, -1));
    return text.replace(/\{(\w+)(?::(id|mail))?\}/g, (_, slot, spelling) => {
      const value = String(drawn(slot));
      return spelling ? value.toLowerCase().replaceAll(" ", spelling === "id" ? "-" : ".") : value;
    });
  };
}

function correctionOf(mistake: Mistake, random: Random): Correction {
  const fill = slotFiller(random);
  const fillAll = (template: JsonObject) =>
    mapLeaves(template, (leaf) => (typeof leaf === "string" ? fill(leaf) : leaf)) as JsonObject;
  const isEdit = random() < 0.6;
  const [tag, reason] = pick(Object.entries(isEdit ? mistake.edited : mistake.denied), random());
  const aside = /\p{Script=Han}/u.test(reason) ? pick(asides.zh, random()) : ` ${pick(asides.en, random())}`;
  return {
    tool: mistake.tool,
    args: fillAll(mistake.args),
    ...(isEdit && { edited: fillAll({ ...mistake.args, ...mistake.edit }) }),
    rationale: String(fill(random() < 0.4 ? reason + aside : reason)),
    tags: [tag],
  };
}

/** The same seed gives the same corrections, and a longer run starts with the shorter one. */
export function* background(count: number, seed: number): Generator<Correction> {
  const random = seeded(seed);
  for (let made = 0; made < count; made++) yield correctionOf(pickSkewed(mistakes, random), random);
}
