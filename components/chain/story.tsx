import { type ReactNode, useMemo } from "react";
import { Arguments } from "@/components/call/arguments";
import { Diff } from "@/components/call/diff";
import { Reasons } from "@/components/call/steps";
import { TextBlock } from "@/components/call/text-block";
import { LocalTime } from "@/components/ui/time";
import type { CallStory } from "@/lib/audit/get-entry";
import { type Chapter, tellStory } from "@/lib/audit/story";
import type { Entry } from "@/lib/chap/link";
import { EntryLink } from "./entry-link";
import { Said } from "./entry-list";

interface StoryProps extends CallStory {
  earlierRules?: Entry;
  current?: number;
}

export function Story({ entries, cut, earlierRules, current }: StoryProps): ReactNode {
  const chapters = useMemo(() => tellStory(entries, earlierRules), [entries, earlierRules]);
  return (
    <ol aria-label="Story" className="grid grid-cols-1 gap-5">
      {chapters.map((chapter) => (
        <li
          key={chapter.seq}
          aria-current={chapter.seq === current}
          className="grid grid-cols-1 gap-2 break-inside-avoid border-l-2 pl-4 aria-[current=true]:border-ink"
        >
          <div>
            <p className="wrap-anywhere">
              <Said {...chapter.sentence} />
            </p>
            <p className="text-muted text-xs">
              <EntryLink seq={chapter.seq} className="link">
                Entry {chapter.seq}
              </EntryLink>{" "}
              · <span className="font-mono">{chapter.sentence.method}</span> ·{" "}
              <LocalTime at={chapter.arrived} />
            </p>
          </div>
          <Body {...chapter} />
        </li>
      ))}
      {cut && (
        <li className="text-warn">The call has more entries than these. Its receipt holds them all.</li>
      )}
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
