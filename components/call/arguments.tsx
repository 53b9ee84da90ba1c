import { memo, type ReactNode } from "react";
import { Badge } from "@/components/ui/tone";
import { type Path, toPointer } from "@/lib/json/pointer";
import { childrenOf, countValues, type Json, type JsonObject, kindOf, stringifyJson } from "@/lib/json/value";
import type { Fact } from "@/lib/reviews/facts";
import { plural } from "@/lib/text/plural";
import { Revealed } from "./revealed";
import { looksLikeSql, TextBlock } from "./text-block";

/** The arguments share this many rows. One that needs more, or nests deeper, is shown as JSON text. */
const MAX_ROWS = 300;
/** Past its share of marks, a text has its hidden characters spelled out in line. */
const MARKS_PER_ROW = 4;
const MAX_NESTING = 3;
const MAX_INLINE_LENGTH = 120;

interface ArgumentsProps {
  args: JsonObject;
  facts?: readonly Fact[];
}

/** Every argument, whole and with its type. Nothing is cut short or folded away. */
export const Arguments = memo(function Arguments({ args, facts = [] }: ArgumentsProps): ReactNode {
  const members = childrenOf(args);
  if (members.length === 0) return <p className="text-muted">This call has no arguments.</p>;
  if (members.length > MAX_ROWS) return <TextBlock text={oneChildPerLine(args)} />;
  return (
    <dl className="divide-y rounded-lg border">
      {members.map(([name, value]) => (
        <Row key={name} path={[name]} value={value} facts={facts} rows={MAX_ROWS / members.length} />
      ))}
    </dl>
  );
});

interface RowProps {
  path: Path;
  value: Json;
  facts: readonly Fact[];
  /** How many rows this value may spread over. */
  rows: number;
}

function Row({ path, value, facts, rows }: RowProps): ReactNode {
  const children = childrenOf(value);
  const asRows = children.length > 0 && path.length <= MAX_NESTING && countValues(value) <= rows;
  const asBlock = typeof value === "string" ? isBlock(value) : children.length > 0 && !asRows;
  const pointer = toPointer(path);
  const ownFacts = facts.filter(
    (fact) => fact.pointer === pointer || (!asRows && fact.pointer.startsWith(`${pointer}/`)),
  );
  const name = path.at(-1);

  return (
    <div
      className={`grid gap-x-4 gap-y-1.5 ${path.length === 1 ? "px-3.5 py-2.5" : "py-1"} ${asRows || asBlock ? "grid-cols-1" : "grid-cols-[minmax(0,min(35%,11rem))_minmax(0,1fr)]"}`}
    >
      <dt className="flex flex-wrap content-start items-baseline gap-x-2">
        <span className="verbatim text-muted">
          {typeof name === "number" ? name : <Revealed text={name || '""'} />}
        </span>
        {(asRows || asBlock) && <TypeLabel value={value} />}
      </dt>
      <dd className="flex flex-wrap items-baseline gap-x-2 gap-y-1.5">
        {asRows ? (
          <dl className="w-full border-l pl-3.5">
            {children.map(([key, child]) => (
              <Row key={key} path={[...path, key]} value={child} facts={facts} rows={rows} />
            ))}
          </dl>
        ) : asBlock ? (
          <div className="w-full">
            <TextBlock
              text={typeof value === "string" ? value : oneChildPerLine(value)}
              maxMarks={rows * MARKS_PER_ROW}
            />
          </div>
        ) : (
          <InlineValue value={value} />
        )}
        {ownFacts.map((fact) => (
          <Badge key={fact.pointer} tone="warn" className="wrap-anywhere">
            {fact.pointer !== pointer && <Revealed text={`${fact.pointer}:`} />}
            {describeFact(fact)}
          </Badge>
        ))}
        {!asRows && !asBlock && <TypeLabel value={value} className="ml-auto" />}
      </dd>
    </div>
  );
}

/** A string stands in quotes that are not its own, so `"5"` is never taken for `5`. */
export function InlineValue({ value }: { value: Json }): ReactNode {
  if (typeof value !== "string") {
    return (
      <span className="verbatim min-w-0 font-semibold">
        <Revealed text={stringifyJson(value)} />
      </span>
    );
  }
  return (
    <span className="verbatim quoted min-w-0">
      <Revealed text={value} />
    </span>
  );
}

function TypeLabel({ value, className = "" }: { value: Json; className?: string }): ReactNode {
  const details =
    typeof value === "string"
      ? isBlock(value) && [looksLikeSql(value) && "SQL", plural(value.length, "character")]
      : typeof value === "object" &&
        childrenOf(value).length > 0 && [
          plural(childrenOf(value).length, Array.isArray(value) ? "item" : "key"),
        ];
  return (
    <span className={`text-muted text-xs ${className}`}>
      {[kindOf(value), ...(details || [])].filter(Boolean).join(" · ")}
    </span>
  );
}

function isBlock(text: string): boolean {
  return text.length > MAX_INLINE_LENGTH || text.includes("\n") || looksLikeSql(text);
}

function oneChildPerLine(container: Json): string {
  const isList = Array.isArray(container);
  const lines = childrenOf(container).map(
    ([key, child]) => `  ${isList ? "" : `${JSON.stringify(key)}: `}${stringifyJson(child)}`,
  );
  return isList ? `[\n${lines.join(",\n")}\n]` : `{\n${lines.join(",\n")}\n}`;
}

function describeFact(fact: Fact): string {
  return fact.kind === "new-value"
    ? `New: in none of the last ${fact.among} approved calls`
    : `${fact.times.toLocaleString("en")}× the usual ${fact.usual.toLocaleString("en")}`;
}
