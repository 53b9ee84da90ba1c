import type { ReactNode, Ref } from "react";
import { Inline } from "@/components/call/revealed";
import { useData } from "@/components/data/queries";

const MAX_SUGGESTIONS = 5;

export function splitTags(text: string): string[] {
  return text
    .split(",")
    .map((tag) => tag.trim().replace(/^#/, "").toLowerCase())
    .filter(Boolean);
}

interface NoteFieldsProps {
  rationale: string;
  tags: string;
  /** Why a rationale is needed, when one is. */
  prompt?: string;
  missing?: boolean;
  rationaleRef?: Ref<HTMLTextAreaElement>;
  tagsRef?: Ref<HTMLInputElement>;
  onChange(changes: { rationale: string } | { tags: string }): void;
}

export function NoteFields({
  rationale,
  tags,
  prompt,
  missing,
  rationaleRef,
  tagsRef,
  onChange,
}: NoteFieldsProps): ReactNode {
  const earlier = useData("tags", undefined, { staleTime: 60_000 }).data ?? [];
  const cut = tags.lastIndexOf(",") + 1;
  const [chosen, [partial = ""]] = [splitTags(tags.slice(0, cut)), splitTags(tags.slice(cut))];
  const suggestions = earlier
    .filter((tag) => tag.includes(partial) && !chosen.includes(tag))
    .slice(0, MAX_SUGGESTIONS);

  return (
    <div className="grid grid-cols-1 items-start gap-2 sm:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <textarea
        ref={rationaleRef}
        aria-label="Rationale"
        aria-invalid={missing}
        placeholder={prompt ?? "Rationale. The agent is told, and it goes on the record."}
        rows={1}
        className="control field-sizing-content max-h-32 resize-none py-1.25"
        value={rationale}
        onChange={({ target }) => onChange({ rationale: target.value })}
      />
      <div className="control flex h-8 items-center gap-1 overflow-hidden py-0! pr-1! outline-changed outline-offset-1 has-[input:focus]:outline-2">
        <input
          ref={tagsRef}
          aria-label="Tags"
          placeholder="Tags, with commas"
          autoComplete="off"
          className="h-full min-w-32 flex-1 outline-none"
          value={tags}
          onChange={({ target }) => onChange({ tags: target.value })}
        />
        <span className="flex h-6 min-w-0 flex-wrap justify-end gap-1 overflow-hidden">
          {suggestions.map((tag) => (
            <button
              key={tag}
              type="button"
              className="h-6 rounded bg-sunken px-1.5 text-muted text-xs -outline-offset-2 hover:text-ink"
              onClick={() => onChange({ tags: `${[...chosen, tag].join(", ")}, ` })}
            >
              <Inline text={`#${tag}`} />
            </button>
          ))}
        </span>
      </div>
    </div>
  );
}
