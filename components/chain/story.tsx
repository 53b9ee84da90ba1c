import { type ReactNode, useMemo } from "react";
import { Arguments } from "@/components/call/arguments";
import { Diff } from "@/components/call/diff";
import { Reasons } from "@/components/call/steps";
import { TextBlock } from "@/components/call/text-block";
import { followInPlace } from "@/components/ui/address";
import { LocalTime } from "@/components/ui/time";
import { type Chapter, tellStory } from "@/lib/audit/story";
import type { Entry } from "@/lib/chap/link";
import { Said } from "./entry-list";

export function Story({ entries, current }: { entries: Entry[]; current: number }): ReactNode {
  const chapters = useMemo(() => tellStory(entries), [entries]);
  return (
    <ol aria-label="Story" className="grid grid-cols-1 gap-5">
      {chapters.map((chapter) => (
        <li
          key={chapter.seq}
          aria-current={chapter.seq === current}
          className="grid grid-cols-1 gap-2 border-l-2 pl-4 aria-[current=true]:border-ink"
        >
          <div>
            <p className="wrap-anywhere">
              <Said {...chapter.sentence} />
            </p>
            <p className="text-muted text-xs">
              <a href={`/chain?entry=${chapter.seq}`} onClick={followInPlace} className="link">
                Entry {chapter.seq}
              </a>{" "}
              · <span className="font-mono">{chapter.sentence.method}</span> ·{" "}
              <LocalTime at={chapter.arrived} />
            </p>
          </div>
          <Body {...chapter} />
        </li>
      ))}
    </ol>
  );
}

function Body({ args, changes, note, paramsJson }: Chapter): ReactNode {
  return (
    <>
      {args && <Arguments args={args} />}
      {changes && <Diff changes={changes} />}
      {note && <Reasons {...note} />}
      {paramsJson && <TextBlock text={paramsJson} />}
    </>
  );
}
