"use client";

import { type ComponentProps, type ReactNode, useActionState } from "react";
import { Button } from "@/components/ui/button";
import { ErrorText, Field } from "@/components/ui/field";

export interface EntryState {
  error?: string;
  /** React empties a form after its action, so a refusal hands back what was typed. */
  values?: Record<string, string>;
}

interface EntryFormProps {
  action(state: EntryState, form: FormData): Promise<EntryState>;
  hidden?: Record<string, string>;
  fields?: (ComponentProps<"input"> & { name: string; label: string })[];
  submit: string;
  /** Another form on the page is the usual choice. */
  secondary?: boolean;
}

export function EntryForm({
  action,
  hidden = {},
  fields = [],
  submit,
  secondary,
}: EntryFormProps): ReactNode {
  const [{ error, values }, formAction, pending] = useActionState(action, {});
  return (
    <form action={formAction} className="grid gap-3.5">
      {Object.entries(hidden).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      {fields.map(({ label, ...input }) => (
        <Field key={input.name} label={label}>
          <input required className="control h-9" defaultValue={values?.[input.name]} {...input} />
        </Field>
      ))}
      <ErrorText>{error}</ErrorText>
      <Button
        type="submit"
        variant={secondary ? undefined : "primary"}
        className="mt-1 h-9"
        disabled={pending}
      >
        {submit}
      </Button>
    </form>
  );
}
