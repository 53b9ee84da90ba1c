// JSON as text, for the test of the limits and for their benchmark.

export const MIB = 1024 * 1024;

export const listOf = (item: string, count: number): string => `[${`${item},`.repeat(count - 1)}${item}]`;
export const textOf = (length: number): string => `"${"x".repeat(length)}"`;
export const nested = (levels: number): string => "[".repeat(levels) + "]".repeat(levels);

/** Its keys are out of order, so that they take sorting. */
export function objectOf(count: number, value = "0"): string {
  return `{${Array.from({ length: count }, (_, i) => `"k${((i * 7919) % count).toString(36)}":${value}`)}}`;
}

/** A request whose calls each have `value` as their one argument. */
export function requestOf(value: string, calls = 1): string {
  const call = (_: unknown, i: number) => `{"tool_name":"t","tool_call_id":"c${i}","args":{"a":${value}}}`;
  return `{"approvals":[${Array.from({ length: calls }, call)}]}`;
}

/** The bodies that cost most to refuse, each within 8 MiB, and the cause that is named. */
export const COSTLY: [name: string, body: () => string, cause: RegExp][] = [
  ["4 million zeros", () => requestOf(listOf("0", 4e6)), /1,000,000 values/],
  ["2.7 million empty objects", () => requestOf(listOf("{}", 2.7e6)), /1,000,000 values/],
  ["2 million decimals", () => requestOf(listOf("0.5", 2e6)), /250,000 keys and decimals/],
  ["750,000 keys", () => requestOf(objectOf(750_000)), /250,000 keys and decimals/],
  ["4 million levels", () => requestOf(nested(4e6)), /deeper than 80/],
  ["4 million escapes", () => requestOf(`"${"\\n".repeat(4e6)}"`), /1 MiB/],
  ["one number of 8 million digits", () => requestOf("1".repeat(8e6)), /1 MiB/],
  ["999,000 empty objects", () => requestOf(listOf("{}", 999_000)), /1 MiB/],
  ["249,000 keys", () => requestOf(objectOf(249_000)), /1 MiB/],
  ["249,000 decimals", () => requestOf(listOf("0.5", 249_000)), /1 MiB/],
  ["a fault after 4 million escapes", () => requestOf(`["${"\\n".repeat(4e6)}",NaN]`), /NaN/],
];
