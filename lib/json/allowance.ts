import { Problem } from "@/lib/problem";

// Anything that fits in a chain entry is within both.
const MAX_VALUES = 1_000_000;
/** Each of these costs about ten times what another value does. */
const MAX_KEYS_AND_DECIMALS = 250_000;

/** How much JSON one body may hold. Time and memory go by these counts far more than by bytes. */
export class Allowance {
  #values = 0;
  #keysAndDecimals = 0;

  constructor(readonly bodies = 1) {}

  check(values: number, keysAndDecimals: number): void {
    if (this.#values + values > this.bodies * MAX_VALUES) this.#refuse(MAX_VALUES, "values");
    if (this.#keysAndDecimals + keysAndDecimals > this.bodies * MAX_KEYS_AND_DECIMALS) {
      this.#refuse(MAX_KEYS_AND_DECIMALS, "keys and decimals");
    }
  }

  spend(values: number, keysAndDecimals: number): void {
    this.#values += values;
    this.#keysAndDecimals += keysAndDecimals;
  }

  #refuse(limit: number, what: string): never {
    const count = (this.bodies * limit).toLocaleString("en");
    throw new Problem("too_large", `The JSON holds more than ${count} ${what}.`);
  }
}
