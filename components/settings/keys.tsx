"use client";

import type { ReactNode } from "react";
import { createKeyAction, revokeKeyAction } from "@/app/settings/actions";
import { useData } from "@/components/data/queries";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { CopyBlock } from "@/components/ui/copy";
import { ErrorText, Field } from "@/components/ui/field";
import { submitting } from "@/components/ui/form";
import { INLINE_FORM, ROWS, Section } from "@/components/ui/section";
import { Ago } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import { may } from "@/lib/access/permissions";

export function Keys(): ReactNode {
  const viewer = useViewer();
  const keys = useData("keys").data ?? [];
  const create = useAction(createKeyAction);
  const revoke = useAction(revokeKeyAction);
  const agentFor = (name: string): string => (/^(agent|service):/.test(name) ? name : `agent:${name}`);

  return (
    <Section
      id="keys"
      title="Keys"
      lead="An agent's key submits calls and sees only its own. A relay key only records decisions made elsewhere. A personal key does through the API what you can do here."
    >
      <ul className={ROWS}>
        {keys.length === 0 && <li className="text-muted">There are no keys yet.</li>}
        {keys.map(({ id, participant, hint, relay, createdAt }) => (
          <li key={id}>
            <span className="min-w-48 flex-1 font-medium wrap-anywhere">
              {participant} {relay && <Badge>relay</Badge>}
            </span>
            <span className="verbatim text-muted">csk_…{hint}</span>
            <span className="w-16 text-right text-muted">
              <Ago at={createdAt} />
            </span>
            <Confirm
              verb="Revoke"
              subject={`the key of ${participant} ending ${hint}`}
              consequence="Whatever uses it is refused from now on."
              onConfirm={() => revoke.mutate({ id })}
            />
          </li>
        ))}
      </ul>
      <form
        key={create.data?.key}
        className={INLINE_FORM}
        {...submitting(({ agent = "", relay }) =>
          create.mutate({ participant: agentFor(agent.trim()), relay: Boolean(relay) }),
        )}
      >
        {may(viewer.role, "manage") && (
          <>
            <Field label="Agent name">
              <input name="agent" required autoComplete="off" placeholder="billing-bot" className="control" />
            </Field>
            <label className="flex min-h-8 min-w-0! flex-none! items-center gap-1.5">
              <input type="checkbox" name="relay" className="size-4" /> Relay
            </label>
            <Button type="submit" disabled={create.isPending}>
              Create agent key
            </Button>
          </>
        )}
        <Button
          disabled={create.isPending}
          onClick={() => create.mutate({ participant: viewer.participant })}
        >
          Create personal key
        </Button>
      </form>
      <ErrorText>{(create.error ?? revoke.error)?.message}</ErrorText>
      {create.data && (
        <>
          <p>
            Copy the key of {create.variables.participant} now. Only its hash is stored, so it cannot be shown
            again.
          </p>
          <CopyBlock
            label="New key"
            text={`export COUNTERSIGN_URL=${viewer.url}\nexport COUNTERSIGN_API_KEY=${create.data.key}`}
          />
        </>
      )}
    </Section>
  );
}
