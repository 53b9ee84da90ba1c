import { Fragment, type ReactNode } from "react";
import { reveal, type Segment, spellOut } from "@/lib/text/reveal";

const TAG = "rounded-sm px-1 font-sans text-[0.6875rem] font-medium select-none box-decoration-clone";

/** Text from an agent or a person, with whatever could fool the eye marked where it stands. */
export function Revealed({ text, fragment }: { text: string; fragment?: boolean }): ReactNode {
  return (
    <bdi dir="ltr">
      <Segments segments={reveal(text, { fragment })} />
    </bdi>
  );
}

export function Segments({
  segments,
  plain,
}: {
  segments: Segment[];
  plain?: (text: string) => ReactNode;
}): ReactNode {
  return segments.map((segment, i) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: pieces of one text, which never move
    <Fragment key={i}>
      {segment.kind === "plain" ? (plain ?? String)(spellOut(segment.text)) : <Mark {...segment} />}
    </Fragment>
  ));
}

function Mark({ kind, text, label }: Exclude<Segment, { kind: "plain" }>): ReactNode {
  if (kind === "lookalike") {
    return (
      <mark className="rounded-sm bg-warn-soft text-warn">
        <span className="underline decoration-wavy">{text}</span>
        <span className={TAG}>{label}</span>
      </mark>
    );
  }
  const tone = kind === "hidden" ? "bg-bad-soft text-bad" : "bg-warn-soft text-warn";
  return <mark className={`mx-px ${TAG} ${tone}`}>{label}</mark>;
}

/** A name or an excerpt in a line of other text, where there is no room for marks. */
export function Inline({ text, className }: { text: string; className?: string }): ReactNode {
  return <bdi className={className}>{spellOut(text)}</bdi>;
}
