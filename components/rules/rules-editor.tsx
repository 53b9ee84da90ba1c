"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { previewRulesAction, saveRulesAction } from "@/app/settings/actions";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/field";
import { Section } from "@/components/ui/section";
import { may } from "@/lib/access/permissions";
import type { Rule } from "@/lib/chap/policy";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/value";
import { PreviewDialog } from "./preview-dialog";
import { RuleCard } from "./rule-card";
import { faultIn, formOf, type RuleForm, ruleOf } from "./rule-form";

const LEAD =
  "The first rule that matches a call applies. With none, one approval from any reviewer releases it. A missing or mistyped value never buys a weaker rule.";

export function RulesEditor({ rulesJson, digest }: { rulesJson: string; digest: string }): ReactNode {
  const manages = may(useViewer().role, "manage");
  const [saved, setSaved] = useState(() => ({ digest, rules: (parseJson(rulesJson) as Rule[]).map(formOf) }));
  const [rules, setRules] = useState<RuleForm[]>(saved.rules);
  const [showFaults, setShowFaults] = useState(false);
  const changed = rules !== saved.rules;
  useEffect(() => {
    if (!changed) return;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [changed]);

  const preview = useAction(previewRulesAction);
  const save = useAction(saveRulesAction, (next) => {
    setSaved({ digest: next, rules });
    preview.reset();
  });
  function check(): void {
    const faulty = rules.some(faultIn);
    setShowFaults(faulty);
    if (!faulty) preview.mutate(stringifyJson({ rules: rules.map(ruleOf), digest: saved.digest }));
  }
  const swap = (i: number): void => setRules(rules.toSpliced(i, 2, ...rules.slice(i, i + 2).reverse()));

  return (
    <Section id="rules" title="Rules" lead={LEAD}>
      <fieldset disabled={!manages} className="grid min-w-0 grid-cols-1 gap-3">
        {rules.length === 0 && (
          <p className="rounded-lg border px-3 py-3.5 text-muted">There are no rules yet.</p>
        )}
        {rules.map((rule, i) => (
          <RuleCard
            key={rule.key}
            rule={rule}
            position={i + 1}
            fault={showFaults ? faultIn(rule) : undefined}
            onChange={(next) => setRules(rules.with(i, next))}
            onMoveUp={i > 0 ? () => swap(i - 1) : undefined}
            onMoveDown={i < rules.length - 1 ? () => swap(i) : undefined}
            onRemove={() => setRules(rules.toSpliced(i, 1))}
          />
        ))}
      </fieldset>
      <ErrorText>
        {showFaults && rules.some(faultIn)
          ? `Rule ${rules.findIndex(faultIn) + 1} is not ready to save.`
          : preview.error?.message.replace(/^rules\[(\d+)\]\.?/, (_, i) => `Rule ${Number(i) + 1} `)}
      </ErrorText>
      {manages && (
        <div className="flex flex-wrap items-center gap-2">
          <Button
            className="mr-auto"
            onClick={() => setRules([...rules, formOf({ name: "", action: "review" })])}
          >
            <Plus /> Add a rule
          </Button>
          {!changed ? (
            save.isSuccess && <p role="status">The rules are saved.</p>
          ) : (
            <Button variant="quiet" onClick={() => setRules(saved.rules)}>
              Discard changes
            </Button>
          )}
          <Button variant="primary" disabled={!changed || preview.isPending} onClick={check}>
            Preview and save
          </Button>
        </div>
      )}
      {preview.data && (
        <PreviewDialog
          preview={preview.data}
          error={save.error?.message}
          saving={save.isPending}
          onSave={() => save.mutate(preview.variables)}
          onClose={() => {
            preview.reset();
            save.reset();
          }}
        />
      )}
    </Section>
  );
}
