import { useCallback, useEffect, useState } from "react";
import type { EditCheck } from "@/components/editor/editor";
import type { Call } from "@/lib/chap/envelope";
import type { Step } from "@/lib/chap/task";
import { stringifyJson } from "@/lib/json/value";
import { escapeInvisible } from "@/lib/text/reveal";

type Note = { rationale: string; tags: string };

/** What a person has typed about one review and not yet sent. */
interface Typed {
  rationale: string;
  tags: string;
  intentPreserved: boolean;
  /** The edited arguments, and the digest of the call that they were an edit of. */
  edit?: { digest: string; text: string };
  /** The words that were last taken from an earlier decision. */
  reused?: Note;
  answer?: { text: string; isJson: boolean };
}

export interface Draft extends Typed {
  /** What the editor made of the text that it last saw. */
  check?: EditCheck;
  /** The text of an edit that a colleague's change has overtaken. */
  overtaken?: string;
  set(changes: Partial<Typed>): void;
  setArgs(text: string): void;
  setCheck(check: EditCheck): void;
  reuse(step: Step): void;
  beginEdit(): void;
  clear(): void;
}

const BLANK: Typed = { rationale: "", tags: "", intentPreserved: true };

/** Kept in the tab's own storage: it survives a reload, and no arguments stay behind on a shared machine. */
export function useDraft({ id, digest }: { id: string; digest: string }, call: Call): Draft {
  const key = `countersign.draft.${id}`;
  const [typed, setTyped] = useState(BLANK);
  const [check, setCheck] = useState<EditCheck>();

  useEffect(() => {
    const saved = sessionStorage.getItem(key);
    if (saved) setTyped(JSON.parse(saved));
  }, [key]);

  useEffect(() => {
    if (typed === BLANK) return;
    try {
      sessionStorage.setItem(key, JSON.stringify(typed));
    } catch {
      // Storage is full. Better no saved draft than an outdated one.
      sessionStorage.removeItem(key);
    }
  }, [key, typed]);

  const set = useCallback((changes: Partial<Typed>) => setTyped((before) => ({ ...before, ...changes })), []);
  const setArgs = useCallback((text: string) => set({ edit: { digest, text } }), [set, digest]);
  const reuse = useCallback((step: Step) => setTyped((before) => withReused(before, step)), []);
  // An edit of arguments that a colleague has since changed would silently undo their change.
  const edit = typed.edit?.digest === digest ? typed.edit : undefined;

  return {
    ...typed,
    edit,
    overtaken: edit ? undefined : typed.edit?.text,
    check: edit && check,
    set,
    setArgs,
    setCheck,
    reuse,
    beginEdit() {
      setCheck(undefined);
      setArgs(escapeInvisible(stringifyJson(call.args, 2)));
    },
    clear() {
      sessionStorage.removeItem(key);
      setTyped(BLANK);
    },
  };
}

/** Takes the place of words that were reused before, and goes after the person's own. */
function withReused(typed: Typed, { rationale = "", tags = [] }: Step): Typed {
  const reused = { rationale, tags: tags.join(", ") };
  const merged = (field: keyof Note, separator: string): string => {
    const own = typed[field].replace(typed.reused?.[field] ?? "", "").replace(/[\s,]+$/, "");
    return [own, reused[field]].filter(Boolean).join(separator);
  };
  return { ...typed, reused, rationale: merged("rationale", "\n"), tags: merged("tags", ", ") };
}
