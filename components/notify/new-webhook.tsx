import { type ReactNode, useState } from "react";
import { createWebhookAction } from "@/app/settings/actions";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { ErrorText, Field, Select } from "@/components/ui/field";
import { submitting } from "@/components/ui/form";
import { INLINE_FORM } from "@/components/ui/section";
import { EVENTS } from "@/lib/chap/events";

export const FORMAT_NAMES = { slack: "Slack or compatible", email: "Email", json: "Signed webhook" };

export function NewWebhook(): ReactNode {
  const [format, setFormat] = useState("slack");
  const create = useAction(createWebhookAction);
  return (
    <>
      <form
        key={create.data?.id}
        className={INLINE_FORM}
        {...submitting(({ target, ...ticked }) =>
          create.mutate({ format, target, events: Object.keys(ticked) }),
        )}
      >
        <Field label="Send as">
          <Select value={format} options={Object.entries(FORMAT_NAMES)} onChange={setFormat} />
        </Field>
        <Field label={format === "email" ? "Address" : "URL"} className="flex-3!">
          <input name="target" required autoComplete="off" className="control" />
        </Field>
        <fieldset key={format} aria-label="Events" className="flex w-full flex-wrap items-center gap-x-4">
          {EVENTS.map((event) => (
            <label key={event} className="flex min-h-8 items-center gap-1.5">
              <input
                type="checkbox"
                name={event}
                className="size-4"
                defaultChecked={format === "json" || event === "review.opened"}
              />
              {event}
            </label>
          ))}
          <Button type="submit" className="ml-auto" disabled={create.isPending}>
            Add
          </Button>
        </fieldset>
      </form>
      <ErrorText>{create.error?.message}</ErrorText>
      {create.data?.secret && (
        <>
          <p>Copy the secret that verifies its messages now. It is not shown again.</p>
          <CopyBlock label="Signing secret" text={create.data.secret} />
        </>
      )}
    </>
  );
}
