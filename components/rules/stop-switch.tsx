"use client";

import type { ReactNode } from "react";
import { resumeAction, stopAction } from "@/app/settings/actions";
import { useData } from "@/components/data/queries";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { ErrorText, Field } from "@/components/ui/field";
import { submitting } from "@/components/ui/form";
import { INLINE_FORM, Section } from "@/components/ui/section";
import { may } from "@/lib/access/permissions";

export function StopSwitch(): ReactNode {
  const stopped = Boolean(useData("status").data?.stop);
  const stop = useAction(stopAction);
  const resume = useAction<void, void>(resumeAction);
  if (!may(useViewer().role, "manage")) return null;

  return (
    <Section
      id="stop"
      title="Stop switch"
      lead="While it is on, nothing is approved and no agent collects an approval. Calls that a rule would allow wait for a person."
    >
      {stopped ? (
        <Button
          variant="primary"
          className="w-fit"
          disabled={resume.isPending}
          onClick={() => resume.mutate()}
        >
          Resume releases
        </Button>
      ) : (
        <form className={INLINE_FORM} {...submitting(stop.mutate)}>
          <Field label="Reason">
            <input name="reason" required autoComplete="off" className="control" />
          </Field>
          <Button type="submit" variant="danger" disabled={stop.isPending}>
            Stop all releases
          </Button>
        </form>
      )}
      <ErrorText>{(stop.error ?? resume.error)?.message}</ErrorText>
    </Section>
  );
}
