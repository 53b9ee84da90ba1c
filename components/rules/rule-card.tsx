import { ArrowDown, ArrowUp, Plus, Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import { useData } from "@/components/data/queries";
import { Button, IconButton } from "@/components/ui/button";
import { ErrorText, Field, Select } from "@/components/ui/field";
import { may } from "@/lib/access/permissions";
import type { Condition } from "@/lib/chap/conditions";
import { nameOf } from "@/lib/chap/envelope";
import { ACTIONS } from "@/lib/chap/policy";
import { RISKS } from "@/lib/chap/quorum";
import { kindOf } from "@/lib/json/value";
import { plural } from "@/lib/text/plural";
import { type ConditionForm, comparedValue, conditionFormOf, type RuleForm } from "./rule-form";

const COMPARISONS: Record<Condition["op"], string> = {
  eq: "is",
  ne: "is not",
  gt: "is above",
  gte: "is at least",
  lt: "is below",
  lte: "is at most",
  in: "is one of",
};

interface RuleCardProps {
  rule: RuleForm;
  position: number;
  fault?: string;
  onChange(rule: RuleForm): void;
  onMoveUp?: () => void;
  onMoveDown?: () => void;
  onRemove(): void;
}

export function RuleCard({
  rule,
  position,
  fault,
  onChange,
  onMoveUp,
  onMoveDown,
  onRemove,
}: RuleCardProps): ReactNode {
  const set = (changes: Partial<RuleForm>): void => onChange({ ...rule, ...changes });
  const text = (name: "name" | "tool" | "agent" | "approvals" | "expiresIn") => ({
    className: "control",
    autoComplete: "off",
    value: rule[name],
    onChange: ({ target }: { target: HTMLInputElement }) => set({ [name]: target.value }),
  });

  return (
    <fieldset
      aria-label={`Rule ${position}`}
      className="grid min-w-0 grid-cols-2 gap-3 rounded-lg border p-3.5 sm:grid-cols-4"
    >
      <div className="col-span-full flex items-center gap-1">
        <span className="w-5 text-muted tabular-nums">{position}</span>
        <input
          {...text("name")}
          aria-label="Rule name"
          placeholder="Name this rule"
          className="control mr-1 flex-1 font-medium"
        />
        <IconButton icon={ArrowUp} label="Move up" disabled={!onMoveUp} onClick={onMoveUp} />
        <IconButton icon={ArrowDown} label="Move down" disabled={!onMoveDown} onClick={onMoveDown} />
        <IconButton icon={Trash2} label="Delete rule" onClick={onRemove} />
      </div>

      <Field label="Tool">
        <input {...text("tool")} placeholder="any, or transfer*" />
      </Field>
      <Field label="Agent">
        <input {...text("agent")} placeholder="any" />
      </Field>
      <Field label="Action">
        <Select
          value={rule.action}
          options={ACTIONS}
          onChange={(action) => set({ action: action as RuleForm["action"] })}
        />
      </Field>
      <Field label="Risk">
        <Select value={rule.risk} options={[["", "not set"], ...RISKS]} onChange={(risk) => set({ risk })} />
      </Field>

      <div className="col-span-full grid grid-cols-1 gap-2">
        {rule.when.map((condition, i) => (
          <ConditionRow
            key={condition.key}
            condition={condition}
            lead={i === 0 ? "When" : "and"}
            onChange={(next) => set({ when: rule.when.toSpliced(i, 1, ...(next ? [next] : [])) })}
          />
        ))}
        <Button
          variant="quiet"
          className="-ml-1.5 w-fit px-1.5!"
          onClick={() => set({ when: [...rule.when, conditionFormOf()] })}
        >
          <Plus /> Add a condition
        </Button>
      </div>

      {rule.action === "review" && (
        <>
          <Field label="Approvals">
            <input {...text("approvals")} inputMode="numeric" />
          </Field>
          <Field label="Deadline, in seconds">
            <input {...text("expiresIn")} inputMode="numeric" placeholder="none" />
          </Field>
          <Reviewers rule={rule} onChange={(reviewers) => set({ reviewers })} />
        </>
      )}
      {fault && (
        <div className="col-span-full">
          <ErrorText>{fault}</ErrorText>
        </div>
      )}
    </fieldset>
  );
}

interface ConditionRowProps {
  condition: ConditionForm;
  lead: string;
  onChange(condition: ConditionForm | undefined): void;
}

function ConditionRow({ condition, lead, onChange }: ConditionRowProps): ReactNode {
  const value = comparedValue(condition);
  const kinds = new Set((condition.op === "in" && Array.isArray(value) ? value : [value]).map(kindOf));
  return (
    <div className="flex flex-wrap items-center gap-2">
      <span className="w-10 text-muted">{lead}</span>
      <input
        aria-label="Argument"
        placeholder="amount"
        className="control verbatim w-28 grow"
        value={condition.path}
        onChange={({ target }) => onChange({ ...condition, path: target.value })}
      />
      <Select
        aria-label="Comparison"
        value={condition.op}
        options={Object.entries(COMPARISONS)}
        onChange={(op) => onChange({ ...condition, op: op as Condition["op"] })}
      />
      <input
        aria-label="Value"
        placeholder="1000"
        className="control verbatim w-28 grow-2"
        value={condition.value}
        onChange={({ target }) => onChange({ ...condition, value: target.value })}
      />
      <span className="min-w-12 text-muted text-xs">{condition.value && [...kinds].join(", ")}</span>
      <IconButton icon={X} label="Remove condition" onClick={() => onChange(undefined)} />
    </div>
  );
}

function Reviewers({
  rule: { reviewers, approvals },
  onChange,
}: {
  rule: RuleForm;
  onChange(reviewers: string[]): void;
}): ReactNode {
  const people = useData("people").data ?? [];
  const deciders = people.filter(({ role }) => may(role, "decide")).map(({ participant }) => participant);
  const available = reviewers.length > 0 ? reviewers.filter((named) => deciders.includes(named)) : deciders;

  return (
    <fieldset className="col-span-2 min-w-0">
      <legend className="heading mb-1">
        Reviewers{reviewers.length === 0 && " (any, unless you pick some)"}
      </legend>
      <div className="flex flex-wrap gap-x-4">
        {[...new Set([...deciders, ...reviewers])].map((person) => (
          <label key={person} className="flex min-h-8 items-center gap-1.5 wrap-anywhere">
            <input
              type="checkbox"
              className="size-4 shrink-0"
              checked={reviewers.includes(person)}
              onChange={({ target }) =>
                onChange(
                  target.checked ? [...reviewers, person] : reviewers.filter((other) => other !== person),
                )
              }
            />
            {nameOf(person)}
          </label>
        ))}
      </div>
      {available.length < Number(approvals) && (
        <p className="text-warn">
          Only {plural(available.length, "person", "people")} could approve, so these calls would never be
          released.
        </p>
      )}
    </fieldset>
  );
}
