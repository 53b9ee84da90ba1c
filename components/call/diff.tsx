import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Badge } from "@/components/ui/tone";
import { type Change, diffWords, type TextRun } from "@/lib/json/diff";
import { describePath } from "@/lib/json/pointer";
import { type Json, kindOf, stringifyJson } from "@/lib/json/value";
import { plural } from "@/lib/text/plural";
import { Revealed } from "./revealed";

const CHANGES_AT_A_TIME = 50;
/** Of a long stretch of text that did not change, this much is kept on each side of a change. */
const CONTEXT = 80;
/** With more runs than this, marking each word is slower and no clearer than marking the whole. */
const MAX_RUNS = 400;

/** Old and new for each change: word by word inside strings, with any change of type called out. */
export function Diff({ changes }: { changes: readonly Change[] }): ReactNode {
  const [shown, setShown] = useState(CHANGES_AT_A_TIME);
  return (
    <div className="grid grid-cols-1 gap-3">
      <ul aria-label="Changes" className="grid grid-cols-1 gap-3">
        {changes.slice(0, shown).map((change, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: items removed from one place in a list share a path
          <ChangeItem key={i} {...change} />
        ))}
      </ul>
      {changes.length > shown && (
        <Button onClick={() => setShown(shown * 4)}>Show more of {plural(changes.length, "change")}</Button>
      )}
    </div>
  );
}

function ChangeItem({ path, before, after }: Change): ReactNode {
  const words =
    typeof before === "string" && typeof after === "string" ? diffWords(before, after) : undefined;
  const runs = words && words.before.length + words.after.length <= MAX_RUNS ? words : undefined;
  return (
    <li className="overflow-hidden rounded-lg border">
      <div className="flex flex-wrap items-center gap-2 border-b px-3 py-1.5">
        <span className="verbatim font-medium">
          <Revealed text={describePath(path) || "everything"} />
        </span>
        {before === undefined && <Badge>added</Badge>}
        {after === undefined && <Badge>removed</Badge>}
        {before !== undefined && after !== undefined && kindOf(before) !== kindOf(after) && (
          <Badge tone="warn">
            type changes from {kindOf(before)} to {kindOf(after)}
          </Badge>
        )}
      </div>
      {before !== undefined && <Side as="del" value={before} runs={runs?.before} />}
      {after !== undefined && <Side as="ins" value={after} runs={runs?.after} />}
    </li>
  );
}

const SIDES = {
  del: { row: "bg-bad-soft before:text-bad before:content-['−']", run: "bg-bad/20" },
  ins: { row: "bg-good-soft before:text-good before:content-['+']", run: "bg-good/20" },
};

function Side({
  as: Changed,
  value,
  runs,
}: {
  as: keyof typeof SIDES;
  value: Json;
  runs?: TextRun[];
}): ReactNode {
  const isString = typeof value === "string";
  const parts = runs ?? [{ text: isString ? value : stringifyJson(value), changed: true }];
  const isLong = parts.some((run) => run.changed && run.text.length > 5000);
  return (
    <div className={`verbatim flex gap-2 px-3 py-1.5 ${SIDES[Changed].row} ${isLong ? "lazy-layout" : ""}`}>
      <span className={`min-w-0 ${isString ? "quoted" : ""}`}>
        {parts.map(({ text, changed }, i) => {
          const key = `${i}`;
          if (!changed) return <Unchanged key={key} text={text} />;
          return (
            <Changed key={key} className={`rounded-xs no-underline ${SIDES[Changed].run}`}>
              <Revealed text={text} fragment={parts.length > 1} />
            </Changed>
          );
        })}
      </span>
    </div>
  );
}

function Unchanged({ text }: { text: string }): ReactNode {
  if (text.length < 4 * CONTEXT) return <Revealed text={text} fragment />;
  return (
    <>
      <Revealed text={text.slice(0, CONTEXT).toWellFormed()} fragment />
      <span className="mx-1 font-sans text-muted text-xs">
        … {plural(text.length - 2 * CONTEXT, "unchanged character")} …
      </span>
      <Revealed text={text.slice(-CONTEXT).toWellFormed()} fragment />
    </>
  );
}
