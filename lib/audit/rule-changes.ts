import { controlsFrom } from "@/lib/chap/controls";
import type { Envelope } from "@/lib/chap/envelope";
import { type Change, diffJson } from "@/lib/json/diff";
import type { Json, JsonObject } from "@/lib/json/value";

/** What differs between two settings of the rules. A rule is known by its name, so a move is not a rewrite. */
export function ruleChanges(earlier: Envelope | undefined, later: Envelope): Change[] {
  const [before, after] = [rulesIn(earlier), rulesIn(later)];
  const changes = diffJson(Object.fromEntries(before), Object.fromEntries(after));

  // The first match wins, so where a rule stands matters, a new one's place included.
  const [was, is] = [[...before.keys()], [...after.keys()]];
  const kept = was.filter((name) => after.has(name));
  const moved = kept.some((name, place) => name !== is[place]);
  return moved ? [...changes, { path: ["order"], before: was, after: is }] : changes;
}

/** Names need not be unique, so a repeated one is numbered. */
function rulesIn(envelope: Envelope | undefined): Map<string, Json> {
  const named = new Map<string, Json>();
  for (const { name, ...rule } of (envelope && controlsFrom(envelope)?.rules) ?? []) {
    let key = name;
    for (let count = 2; named.has(key); count++) key = `${name} (${count})`;
    named.set(key, rule as JsonObject);
  }
  return named;
}
