import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { Select } from "@/components/ui/field";
import { parseJson, tryParseJson } from "@/lib/json/parse";
import type { Violation } from "@/lib/json/schema";
import { isNumber, type Json, jsonEquals, stringifyJson } from "@/lib/json/value";
import { escapeInvisible } from "@/lib/text/reveal";
import { kindToEdit, type Shape } from "./shape";

interface FormState {
  root: Json;
  violations: Violation[];
  /** Counts the fields whose text is not yet a value. While there is one, nothing can be sent. */
  onUnfinished(update: (fields: number) => number): void;
}

export const FormContext = createContext<FormState>({ root: null, violations: [], onUnfinished() {} });

/** A browser's text field grows slow beyond this. */
const MAX_FIELD_LENGTH = 20_000;
const TEXT_AREA = "control verbatim field-sizing-content max-h-72 resize-none py-1.25";

interface InputProps {
  id: string;
  value: Json;
  shape: Shape;
  invalid: boolean;
  onChange(value: Json): void;
}

export function ValueInput(props: InputProps): ReactNode {
  const { id, value, shape, invalid, onChange } = props;
  const spelling = stringifyJson(value);
  // A text field would hide invisible characters, and turn CRLF into LF. Decided once, or the field
  // would change under the hands of someone who deletes the last of them.
  const [needsEscapes] = useState(() => typeof value === "string" && escapeInvisible(value) !== value);
  const [tooLong] = useState(spelling.length > MAX_FIELD_LENGTH);
  const kind = kindToEdit(value, shape);
  const choices = kind === "boolean" ? [true, false] : shape.choices;

  if (tooLong)
    return <input id={id} className="control" disabled value="Too long for a field. Edit it in the JSON." />;
  if (value === null) return <input id={id} className="control verbatim" disabled value="null" />;
  if (choices) {
    const spellings = [...new Set([...choices.map((choice) => stringifyJson(choice)), spelling])];
    const options = spellings.map((each) => [each, escapeInvisible(each)] as const);
    return (
      <Select
        id={id}
        className="verbatim"
        aria-invalid={invalid}
        value={spelling}
        options={options}
        onChange={(next) => onChange(parseJson(next))}
      />
    );
  }
  if (typeof value === "string" && kind === "string" && !needsEscapes) {
    return (
      <textarea
        id={id}
        rows={1}
        spellCheck={false}
        autoCapitalize="off"
        className={TEXT_AREA}
        aria-invalid={invalid}
        value={value}
        onChange={({ target }) => onChange(target.value.toWellFormed())}
      />
    );
  }
  return <LiteralInput {...props} numeric={kind === "number"} />;
}

/** A value typed as JSON spells it, which keeps a number's digits. */
function LiteralInput({
  id,
  value,
  invalid,
  numeric,
  onChange,
}: InputProps & { numeric: boolean }): ReactNode {
  const { onUnfinished } = use(FormContext);
  const [text, setText] = useState(() => escapeInvisible(numeric ? String(value) : stringifyJson(value, 2)));
  const [unfinished, setUnfinished] = useState(false);

  useEffect(() => {
    if (!unfinished) return;
    onUnfinished((fields) => fields + 1);
    return () => onUnfinished((fields) => fields - 1);
  }, [unfinished, onUnfinished]);

  function type(next: string): void {
    const parsed = tryParseJson(next);
    const fits = parsed !== undefined && (!numeric || isNumber(parsed));
    setText(next);
    setUnfinished(!fits);
    if (fits && !jsonEquals(parsed, value)) onChange(parsed);
  }

  const shared = {
    id,
    value: text,
    spellCheck: false,
    autoComplete: "off",
    "aria-invalid": invalid || unfinished,
  };
  return (
    <>
      {numeric ? (
        <input {...shared} className="control verbatim" onChange={({ target }) => type(target.value)} />
      ) : (
        <textarea
          {...shared}
          rows={1}
          autoCapitalize="off"
          className={TEXT_AREA}
          onChange={({ target }) => type(target.value)}
        />
      )}
      {unfinished && (
        <p className="text-bad text-xs">
          {numeric
            ? "Type a number such as 1200 or 49.99, with no separators."
            : "This is not valid JSON yet."}
        </p>
      )}
    </>
  );
}
