import type { ReactNode } from "react";
import { reveal, type Segment } from "@/lib/text/reveal";
import { Segments } from "./revealed";

/** Longer text goes without line numbers, in pieces that are laid out only when they come into view. */
const MAX_NUMBERED = { lines: 400, characters: 30_000 };
const PIECE = /[\s\S]{1,4000}(?:\n|$)|[\s\S]{1,4000}/gu;

const SQL =
  /^\s*(select|insert|update|delete|create|alter|drop|truncate|with|grant|revoke|begin)\s[\s\S]*?\b(from|into|set|table|index|on|as)\b/i;
const SQL_WORDS =
  /\b(select|insert|into|values|update|set|delete|from|where|and|or|not|null|in|is|join|on|group by|order by|limit|create|alter|drop|truncate|table|index|cascade|grant|revoke|with|as|union|begin|commit|returning)\b/i;

export function looksLikeSql(text: string): boolean {
  return SQL.test(text.slice(0, 2000));
}

/** Keywords stand out, and nothing is ever dimmed: what looks like a comment may not be one. */
function withKeywords(text: string): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: pieces of one text, which never move
  return text.split(SQL_WORDS).map((part, i) => (i % 2 ? <b key={i}>{part}</b> : part));
}

/** Text of several lines, or a long one. The numbers tell a real line break from a wrapped line. */
export function TextBlock({ text, maxMarks }: { text: string; maxMarks?: number }): ReactNode {
  const all = reveal(text, { maxMarks });
  const frame = "verbatim rounded-md border bg-canvas py-2";
  if (text.length > MAX_NUMBERED.characters || text.split("\n").length > MAX_NUMBERED.lines) {
    return (
      <div className={`${frame} px-3`}>
        {piecesOf(all).map((segments, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: pieces of one text, which never move
          <div key={i} className="lazy-layout">
            <Segments segments={segments} />
          </div>
        ))}
      </div>
    );
  }

  const plain = looksLikeSql(text) ? withKeywords : undefined;
  return (
    <div className={`${frame} pr-3`}>
      {linesOf(all).map(({ number, segments }) => (
        <div
          key={number}
          data-line={number}
          className="flex before:w-9 before:shrink-0 before:pr-3 before:text-right before:text-muted before:content-[attr(data-line)]"
        >
          <span className="min-w-0">
            <Segments segments={segments} plain={plain} />
          </span>
        </div>
      ))}
    </div>
  );
}

/** A run of blank lines folds into its mark, so that what follows it stays in sight. */
function linesOf(all: Segment[]): { number: number; segments: Segment[] }[] {
  let line = { number: 1, segments: [] as Segment[] };
  const lines = [line];
  const advance = (by: number): void => {
    line = { number: line.number + by, segments: [] };
    lines.push(line);
  };

  for (const segment of all) {
    const parts = segment.text.split("\n");
    if (segment.kind === "plain") {
      parts.forEach((text, i) => {
        if (i > 0) advance(1);
        line.segments.push({ kind: "plain", text });
      });
    } else {
      line.segments.push(segment);
      if (parts.length > 1) advance(parts.length - 1);
    }
  }
  return lines;
}

function piecesOf(all: Segment[]): Segment[][] {
  const pieces: Segment[][] = [[]];
  for (const segment of all) {
    const parts = segment.kind === "plain" ? (segment.text.match(PIECE) ?? []) : [segment.text];
    parts.forEach((text, i) => {
      if (i > 0) pieces.push([]);
      pieces.at(-1)?.push({ ...segment, text });
    });
  }
  return pieces;
}
