import { type Check, type CheckName, countEntries, type Meaning, type Scope } from "./verdict";
import type { Walk } from "./walk";

export const OWN_KEY =
  "Whose key this is. It came along with the entries: compare it with one that you got from the operator.";
export const REAL_WORLD =
  "That the people named were at the keyboard, that the server's clock was right, or that agents ran only what was approved.";

/** What a chain that has passed these checks does and does not show. */
export function meaningOf(scope: Scope, checks: Check[], { start, replay }: Walk, hasHead: boolean): Meaning {
  const { subject, entries, checkpoint, differing } = scope;
  const passed = (name: CheckName): boolean =>
    checks.some((each) => each.name === name && each.status === "passed");
  const foreign = subject === "foreign_log";

  const summary = {
    foreign: `Another CHAP coordinator's log of ${countEntries(entries)}. Only its links could be checked.`,
    recent: `Checked only what is new: ${countEntries(entries - start)} after the first ${start.toLocaleString("en")}.`,
    whole: `${countEntries(entries)}, ${checkpoint ? "all covered by a signed checkpoint" : "with no checkpoint"}.`,
  };
  const proves = [
    "The entries link to one another in this order, with none missing between them.",
    checkpoint && "They are, with their times and credentials, the ones that the key's holder signed.",
    passed("history") && "They continue the history that the earlier checkpoint covered.",
    passed("replay") &&
      "Each decision was made by someone eligible then, on the call shown, as the rules required.",
    passed("tables") && "The server's reviews, members, keys and rules are what the chain says they are.",
  ];
  const doesNotProve = [
    replay?.clearedAt !== undefined &&
      `That nothing was lost or changed before entry ${replay.clearedAt}, where the operator cleared an alarm.`,
    replay?.relayed &&
      "That relayed decisions were made, or by whom. The chain has only the relay's word for them.",
    start > 0 && "That the server still holds the earlier entries unchanged. They were not read again.",
    !checkpoint &&
      "That entries were not rewritten, or cut from the end. Anyone can recompute unsigned links.",
    !checkpoint && !hasHead && "That the last entry is unchanged. No head is given for it to match.",
    foreign && "When anything happened. CHAP's links do not cover the times of arrival.",
    checkpoint?.pinned === false && OWN_KEY,
    checkpoint &&
      (passed("history")
        ? "That the key's holder has not rewritten what came after the earlier checkpoint."
        : "That the key's holder has not signed another history. Only a checkpoint kept from earlier shows that."),
    !passed("replay") && "That the decisions followed the rules. The entries were not replayed.",
    checkpoint && "That nothing has been added since this checkpoint.",
    REAL_WORLD,
  ];
  const warning = differing ? ` Calls that ran with other arguments than were approved: ${differing}.` : "";
  return {
    summary: summary[foreign ? "foreign" : start > 0 ? "recent" : "whole"] + warning,
    proves: proves.filter((line) => typeof line === "string"),
    does_not_prove: doesNotProve.filter((line) => typeof line === "string"),
  };
}
