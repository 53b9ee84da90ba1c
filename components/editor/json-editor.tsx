import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";

const theme = EditorView.theme({
  "&": { maxHeight: "55dvh", fontSize: "0.78rem", borderRadius: "0.5rem" },
  "&.cm-focused": { outline: "2px solid var(--color-changed)" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.25rem", borderRadius: "0.5rem" },
  ".cm-content": { padding: "0.5rem 0", minHeight: "10rem", caretColor: "var(--color-ink) !important" },
  ".cm-gutters": {
    background: "transparent",
    border: "none",
    color: "var(--color-muted)",
    paddingLeft: "0.25rem",
  },
});

const highlighting = HighlightStyle.define([
  { tag: [tags.propertyName, tags.punctuation], color: "var(--color-muted)" },
  { tag: [tags.number, tags.bool, tags.null], fontWeight: "600" },
]);

const extensions = [
  json(),
  history(),
  lineNumbers(),
  closeBrackets(),
  indentOnInput(),
  bracketMatching(),
  highlightSpecialChars(),
  syntaxHighlighting(highlighting),
  // Ctrl+Enter belongs to the page, where it sends the edit.
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...historyKeymap,
  ]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Arguments as JSON", tabindex: "0" }),
  theme,
];

/** The editor writes a style element, which the content security policy admits only with this. */
function pageNonce(): string {
  return document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? "";
}

interface JsonEditorProps {
  /** Read once. From then on the editor holds the text and reports it. */
  text: string;
  fault?: { message: string; offset: number };
  onChange(text: string): void;
}

export function JsonEditor({ text, fault, onChange }: JsonEditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const initialText = useEffectEvent(() => text);
  const report = useEffectEvent(onChange);

  useEffect(() => {
    const listener = EditorView.updateListener.of(
      (update) => update.docChanged && report(update.state.doc.toString()),
    );
    const view = new EditorView({
      doc: initialText(),
      extensions: [extensions, listener, EditorView.cspNonce.of(pageNonce())],
      parent: parent.current ?? undefined,
    });
    editor.current = view;
    view.focus();
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const at = (offset: number): number => Math.min(offset, view.state.doc.length);
    const marks = fault
      ? [
          {
            from: at(fault.offset),
            to: at(fault.offset + 1),
            severity: "error" as const,
            message: fault.message,
          },
        ]
      : [];
    view.dispatch(setDiagnostics(view.state, marks));
  }, [fault]);

  return <div ref={parent} className="rounded-lg border border-edge" />;
}
