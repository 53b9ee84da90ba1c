import { CircleAlert } from "lucide-react";
import { type ReactNode, useCallback, useDeferredValue, useEffect, useMemo, useState } from "react";
import { Diff } from "@/components/call/diff";
import { Inline } from "@/components/call/revealed";
import { Tabs } from "@/components/ui/tabs";
import { Notice } from "@/components/ui/tone";
import { type Change, diffJson } from "@/lib/json/diff";
import { JsonProblem, parseJson } from "@/lib/json/parse";
import { describePath } from "@/lib/json/pointer";
import { isObject, type JsonObject, stringifyJson } from "@/lib/json/value";
import { escapeInvisible } from "@/lib/text/reveal";
import { Form } from "./form";
import { JsonEditor } from "./json-editor";
import { useViolations } from "./use-violations";

/** The editor's verdict on one text. */
export interface EditCheck {
  text: string;
  changes: number;
  /** It is a JSON object, and nothing is known to be wrong with it. */
  sound: boolean;
}

interface EditorProps {
  original: JsonObject;
  schemaJson: string | null;
  text: string;
  onChange(text: string): void;
  onCheck(check: EditCheck): void;
}

type Reading =
  | { args: JsonObject; changes: Change[]; fault?: undefined }
  | { args?: undefined; changes?: undefined; fault: { message: string; offset: number } };

/** Beyond this a draft is slow enough to read that typing must not wait for it. */
const LARGE = 150_000;

/** A form and raw JSON, which are two views of one text, and the diff beside them. */
export default function Editor({ original, schemaJson, text, onChange, onCheck }: EditorProps): ReactNode {
  const [preferred, setPreferred] = useState<"form" | "json">(
    schemaJson && text.length < LARGE ? "form" : "json",
  );
  const [unfinishedFields, setUnfinishedFields] = useState(0);
  const deferred = useDeferredValue(text);
  const shown = preferred === "json" && text.length > LARGE ? deferred : text;
  const { args, changes, fault } = useMemo(() => read(original, shown), [original, shown]);
  const violations = useViolations(schemaJson, original, args && shown);
  if (fault && preferred === "form") setPreferred("json");

  const sound = !fault && unfinishedFields === 0 && violations.length === 0;
  const count = changes?.length ?? 0;
  useEffect(() => onCheck({ text: shown, changes: count, sound }), [onCheck, shown, count, sound]);
  const setArgs = useCallback(
    (next: JsonObject) => onChange(escapeInvisible(stringifyJson(next, 2))),
    [onChange],
  );

  return (
    <div className="grid @2xl:grid-cols-2 grid-cols-1 items-start gap-4">
      <section aria-label="Editor" className="grid grid-cols-1 gap-2.5">
        <Tabs<"form" | "json">
          label="Edit as"
          value={preferred}
          onChange={setPreferred}
          options={[
            ["form", "Form"],
            ["json", "JSON"],
          ]}
        />
        {preferred === "form" && args ? (
          <Form
            args={args}
            schemaJson={schemaJson}
            violations={violations}
            onChange={setArgs}
            onUnfinished={setUnfinishedFields}
          />
        ) : (
          <JsonEditor text={text} fault={shown === text ? fault : undefined} onChange={onChange} />
        )}
      </section>

      <section aria-label="Diff" className="grid grid-cols-1 gap-2.5">
        <h3 className="heading flex @2xl:h-8 items-center">Your changes</h3>
        {(fault || violations.length > 0) && (
          <Notice role="alert" tone="bad" icon={CircleAlert}>
            {fault && <Inline text={fault.message} />}
            {violations.map(({ path, message }) => (
              <p key={`${path} ${message}`}>
                <Inline text={`${describePath(path)}${path.length > 0 ? ": " : ""}${message}`} />
              </p>
            ))}
          </Notice>
        )}
        {changes &&
          (count > 0 ? (
            <Diff changes={changes} />
          ) : (
            <p className="text-muted">None yet. They show here as you type.</p>
          ))}
      </section>
    </div>
  );
}

function read(original: JsonObject, text: string): Reading {
  try {
    const args = parseJson(text);
    if (isObject(args)) return { args, changes: diffJson(original, args) };
    return { fault: { message: "The arguments must be a JSON object.", offset: 0 } };
  } catch (error) {
    if (error instanceof JsonProblem) return { fault: error };
    throw error;
  }
}
