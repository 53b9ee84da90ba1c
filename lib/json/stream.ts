import { Problem } from "@/lib/problem";
import { Allowance } from "./allowance";
import { MAX_NESTING } from "./faults";
import { endOfString, parseJson } from "./parse";
import type { Json } from "./value";

/** Far more than any entry takes, however it is indented. */
const MAX_VALUE_LENGTH = 64 * 1024 * 1024;
/** A receipt is one value, and holds a call several times over. */
const BODIES_IN_A_VALUE = 4;

const NOT_SPACE = /[^ \t\r\n]/g;
const END_OF_LITERAL = /[\s,\]}]/g;
const [QUOTE, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [...'"[]{}'].map((each) =>
  each.charCodeAt(0),
);

/**
 * Reads JSON of any length a value at a time. It only finds where each value ends and leaves the parsing
 * to `parseJson`, since streaming parsers let a repeated key through and round numbers.
 */
export class JsonStream {
  readonly #chunks: AsyncIterator<string>;
  #text = "";
  #at = 0;
  #dropped = 0;

  constructor(chunks: AsyncIterable<string>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** The next character that is not white space, or "" at the end. */
  async peek(): Promise<string> {
    do {
      NOT_SPACE.lastIndex = this.#at;
      this.#at = NOT_SPACE.exec(this.#text)?.index ?? this.#text.length;
    } while (this.#at === this.#text.length && (await this.#readMore()));
    return this.#text.charAt(this.#at);
  }

  async value(): Promise<Json> {
    await this.peek();
    let end = this.#endOfValue();
    while (end === undefined) {
      if (this.#text.length - this.#at > MAX_VALUE_LENGTH) this.#fail("A value is far too long.");
      if (!(await this.#readMore())) this.#fail("The file ends in the middle of its JSON.");
      end = this.#endOfValue();
    }
    const value = this.#parse(this.#text.slice(this.#at, end));
    this.#at = end;
    return value;
  }

  async eachItem(take: (item: Json) => void): Promise<void> {
    await this.#each("[", "]", async () => take(await this.value()));
  }

  /** `take` must read the member's value. */
  async eachMember(take: (key: string) => Promise<void>): Promise<void> {
    const seen = new Set<string>();
    await this.#each("{", "}", async () => {
      const key = (await this.peek()) === '"' ? String(await this.value()) : await this.#expect('"');
      if (seen.has(key)) this.#fail(`The key ${JSON.stringify(key.slice(0, 40))} appears twice.`);
      seen.add(key);
      await this.#expect(":");
      await take(key);
    });
  }

  async #each(open: string, close: string, read: () => Promise<void>): Promise<void> {
    await this.#expect(open);
    if ((await this.peek()) === close) return void this.#at++;
    do await read();
    while ((await this.#expect(",", close)) === ",");
  }

  async #expect(...wanted: string[]): Promise<string> {
    const found = await this.peek();
    if (found === "") this.#fail("The file ends in the middle of its JSON.");
    if (!wanted.includes(found)) this.#fail(`Not valid JSON: expected ${wanted.join(" or ")}.`);
    this.#at++;
    return found;
  }

  #endOfValue(): number | undefined {
    const text = this.#text;
    if (!'"[{'.includes(text.charAt(this.#at))) {
      END_OF_LITERAL.lastIndex = this.#at;
      return END_OF_LITERAL.exec(text)?.index;
    }
    for (let [at, depth] = [this.#at, 0]; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) {
        at = endOfString(text, at);
        if (at >= text.length) return undefined;
      } else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
        if (++depth > MAX_NESTING) this.#fail(`The JSON nests deeper than ${MAX_NESTING} levels.`);
      } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) {
        depth--;
      }
      if (depth === 0) return at + 1;
    }
    return undefined;
  }

  #parse(text: string): Json {
    try {
      return parseJson(text, new Allowance(BODIES_IN_A_VALUE));
    } catch (error) {
      return this.#fail((error as Error).message.replace(/ \(line \d+, column \d+\)/, ""));
    }
  }

  /** At least doubles what is in hand, so that a long value is not scanned over and over. */
  async #readMore(): Promise<boolean> {
    const parts = [this.#text.slice(this.#at)];
    const kept = this.#text.length - this.#at;
    let added = 0;
    while (added <= kept) {
      const { done, value } = await this.#chunks.next();
      if (done) break;
      parts.push(value);
      added += value.length;
    }
    this.#dropped += this.#at;
    [this.#text, this.#at] = [parts.join(""), 0];
    return added > 0;
  }

  #fail(reason: string): never {
    throw new Problem("invalid_json", `${reason} It is near character ${this.#dropped + this.#at + 1}.`);
  }
}
