import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Tabs } from "@/components/ui/tabs";
import type { Draft } from "./use-draft";

export const ANSWER_FIELD = "answer";

/** For a call that wants a result. What is typed here is what the tool returns to the agent. */
export function AnswerField({ draft, replacing }: { draft: Draft; replacing: boolean }): ReactNode {
  const answer = draft.answer ?? { text: "", isJson: false };
  return (
    <div className="grid grid-cols-1 gap-2">
      <Field label={replacing ? "Another result, in place of that one" : "Result for the agent"}>
        <textarea
          id={ANSWER_FIELD}
          className="control verbatim field-sizing-content min-h-28! py-2"
          value={answer.text}
          onChange={({ target }) => draft.set({ answer: { ...answer, text: target.value } })}
        />
      </Field>
      <Tabs
        label="Send the result as"
        value={answer.isJson ? "json" : "text"}
        options={[
          ["text", "Text"],
          ["json", "JSON"],
        ]}
        onChange={(kind) => draft.set({ answer: { ...answer, isJson: kind === "json" } })}
      />
    </div>
  );
}
