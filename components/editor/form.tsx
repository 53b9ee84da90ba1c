import { Plus, X } from "lucide-react";
import { type ReactNode, use, useEffect, useId, useMemo, useRef } from "react";
import { Inline } from "@/components/call/revealed";
import { Button, IconButton } from "@/components/ui/button";
import { parseJson } from "@/lib/json/parse";
import { describePath, type Path, toPointer } from "@/lib/json/pointer";
import type { Violation } from "@/lib/json/schema";
import { childrenOf, countValues, isObject, type Json, type JsonObject, memberOf } from "@/lib/json/value";
import { spellOut } from "@/lib/text/reveal";
import { FormContext, ValueInput } from "./inputs";
import { kindToEdit, type Shape, shapeOf, startingValue } from "./shape";

/** A container with more values than this, or nested deeper, is edited as JSON in one field. */
const MAX_VALUES = 40;
const MAX_NESTING = 3;
const MAX_ARGUMENTS = 100;

interface FormProps {
  args: JsonObject;
  schemaJson: string | null;
  violations: Violation[];
  onChange(args: JsonObject): void;
  onUnfinished(update: (fields: number) => number): void;
}

/** A field for each argument, as the tool's schema describes it, or else by the type that it has. */
export function Form({ args, schemaJson, violations, onChange, onUnfinished }: FormProps): ReactNode {
  const root = useMemo(() => parseJson(schemaJson ?? "{}"), [schemaJson]);
  const form = useRef<HTMLDivElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>("input, textarea, select")?.focus(), []);

  if (Object.keys(args).length > MAX_ARGUMENTS)
    return <p className="text-muted">There are too many arguments for a form. Edit the JSON.</p>;
  return (
    <FormContext value={{ root, violations, onUnfinished }}>
      <div ref={form}>
        <Members
          path={[]}
          container={args}
          shape={shapeOf(root, root)}
          onChange={(next) => onChange(next as JsonObject)}
        />
      </div>
    </FormContext>
  );
}

interface MembersProps {
  path: Path;
  container: JsonObject | Json[];
  shape: Shape;
  onChange(container: Json): void;
}

function Members({ path, container, shape, onChange }: MembersProps): ReactNode {
  const { root } = use(FormContext);
  const isList = Array.isArray(container);
  const members = childrenOf(container);
  const shapeAt = (key: string | number): Shape =>
    shapeOf(root, isList ? shape.items : memberOf(shape.properties, String(key)));
  const rebuild = (next: [string | number, Json][]): void =>
    onChange(isList ? next.map(([, value]) => value) : Object.fromEntries(next));
  const addable = isList
    ? [members.length]
    : Object.keys(shape.properties).filter((name) => !Object.hasOwn(container, name));

  return (
    <div className="grid grid-cols-1 gap-3">
      {members.map(([key, value]) => (
        <Member
          // A list's fields start afresh when it shrinks, since their items have moved up.
          key={isList ? `${key}/${members.length}` : key}
          path={[...path, key]}
          value={value}
          shape={shapeAt(key)}
          onChange={(next) => rebuild(members.map((member) => (member[0] === key ? [key, next] : member)))}
          onRemove={
            shape.required.includes(key)
              ? undefined
              : () => rebuild(members.filter((member) => member[0] !== key))
          }
        />
      ))}
      {addable.length > 0 && (
        <div className="-ml-1.5 flex flex-wrap">
          {addable.slice(0, MAX_VALUES).map((key) => (
            <Button
              key={key}
              variant="quiet"
              className="max-w-full px-1.5!"
              onClick={() => rebuild([...members, [key, startingValue(shapeAt(key))]])}
            >
              <Plus />{" "}
              <Inline text={`Add ${isList ? `to ${describePath(path)}` : key}`} className="truncate" />
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

interface MemberProps {
  path: Path;
  value: Json;
  shape: Shape;
  onChange(value: Json): void;
  onRemove?: () => void;
}

function Member({ path, value, shape, onChange, onRemove }: MemberProps): ReactNode {
  const id = useId();
  const name = spellOut(describePath(path));
  const problem = use(FormContext).violations.find(
    (violation) => toPointer(violation.path) === toPointer(path),
  );
  const spreads =
    (isObject(value) || Array.isArray(value)) &&
    path.length <= MAX_NESTING &&
    countValues(value) <= MAX_VALUES;
  const canToggleNull = shape.kinds.includes("null") || value === null;

  return (
    <div className="grid grid-cols-1 gap-1">
      <div className="flex min-h-6 items-center gap-2">
        <label htmlFor={spreads ? undefined : id} className="verbatim min-w-0 font-medium">
          {name}
        </label>
        <span className="mr-auto text-muted text-xs">{kindToEdit(value, shape)}</span>
        {canToggleNull && (
          <Button
            variant="quiet"
            className="min-h-6! px-1.5! text-xs"
            onClick={() => onChange(value === null ? startingValue(shape) : null)}
          >
            {value === null ? "Give a value" : "Set to null"}
          </Button>
        )}
        {onRemove && (
          <IconButton icon={X} label={`Remove ${name}`} className="min-h-6! w-6!" onClick={onRemove} />
        )}
      </div>
      {spreads ? (
        <div className="border-l pl-3">
          <Members path={path} container={value} shape={shape} onChange={onChange} />
        </div>
      ) : (
        <ValueInput id={id} value={value} shape={shape} invalid={Boolean(problem)} onChange={onChange} />
      )}
      {(problem || shape.description) && (
        <Inline
          text={problem?.message ?? shape.description ?? ""}
          className={`text-xs wrap-anywhere ${problem ? "text-bad" : "text-muted"}`}
        />
      )}
    </div>
  );
}
