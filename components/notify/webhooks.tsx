"use client";

import { type ReactNode, useState } from "react";
import { deleteWebhookAction, testWebhookAction } from "@/app/settings/actions";
import { useData } from "@/components/data/queries";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { ErrorText } from "@/components/ui/field";
import { ROWS, Section } from "@/components/ui/section";
import { Badge } from "@/components/ui/tone";
import { DeliveryLog } from "./delivery-log";
import { FORMAT_NAMES, NewWebhook } from "./new-webhook";

export function Webhooks(): ReactNode {
  const webhooks = useData("webhooks").data ?? [];
  const [logOf, setLogOf] = useState<string>();
  const test = useAction(testWebhookAction, (_, { id }) => setLogOf(id));
  const remove = useAction(deleteWebhookAction);

  return (
    <Section
      id="notifications"
      title="Notifications"
      lead="A message names the tool and the agent, and links to the review. It never holds arguments. People get a burst as one message."
    >
      <ul className={ROWS}>
        {webhooks.length === 0 && <li className="text-muted">Nobody is told yet.</li>}
        {webhooks.map(({ id, format, target, events }) => (
          <li key={id}>
            <span className="min-w-48 flex-1">
              <span className="font-medium wrap-anywhere">{target}</span>{" "}
              <Badge>{FORMAT_NAMES[format]}</Badge>
              <span className="block text-muted text-xs">{events.join(", ")}</span>
            </span>
            <Button disabled={test.isPending} onClick={() => test.mutate({ id })}>
              Send a test
            </Button>
            <Button variant="quiet" onClick={() => setLogOf(id)}>
              Log
            </Button>
            <Confirm
              verb="Remove"
              subject={target}
              consequence="What has not been sent to it yet never will be."
              onConfirm={() => remove.mutate({ id })}
            />
          </li>
        ))}
      </ul>
      <ErrorText>{(test.error ?? remove.error)?.message}</ErrorText>
      <NewWebhook />
      {logOf && <DeliveryLog id={logOf} onClose={() => setLogOf(undefined)} />}
    </Section>
  );
}
