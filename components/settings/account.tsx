"use client";

import type { ReactNode } from "react";
import { changePasswordAction, createWorkspaceAction } from "@/app/settings/actions";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorText, Field } from "@/components/ui/field";
import { submitting } from "@/components/ui/form";
import { INLINE_FORM, ROWS, Section } from "@/components/ui/section";
import { Badge } from "@/components/ui/tone";
import { may } from "@/lib/access/permissions";

export function Workspaces(): ReactNode {
  const { workspace, workspaces, role } = useViewer();
  const pathTo = (id: string): string => `/workspaces/${id}?next=/settings`;
  const create = useAction(createWorkspaceAction, ({ id }) => location.assign(pathTo(id)));

  return (
    <Section id="workspaces" title="Workspaces" lead="Each has its own people, keys, rules and chain.">
      <ul className={ROWS}>
        {workspaces.map((id) => (
          <li key={id}>
            <span className="flex-1 font-medium">{id}</span>
            {id === workspace ? (
              <Badge>current</Badge>
            ) : (
              <a href={pathTo(id)} className={buttonClass("quiet")}>
                Switch
              </a>
            )}
          </li>
        ))}
      </ul>
      {may(role, "manage") && (
        <form className={INLINE_FORM} {...submitting(create.mutate)}>
          <Field label="New workspace">
            <input name="name" required autoComplete="off" placeholder="support" className="control" />
          </Field>
          <Button type="submit" disabled={create.isPending}>
            Create workspace
          </Button>
        </form>
      )}
      <ErrorText>{create.error?.message}</ErrorText>
    </Section>
  );
}

export function Account(): ReactNode {
  const change = useAction(changePasswordAction);
  return (
    <Section id="password" title="Your password" lead="Changing it signs you out everywhere else.">
      <form
        key={change.isSuccess ? change.submittedAt : 0}
        className={INLINE_FORM}
        {...submitting(change.mutate)}
      >
        <Field label="Current password">
          <input
            name="current"
            type="password"
            required
            autoComplete="current-password"
            className="control"
          />
        </Field>
        <Field label="New password">
          <input name="password" type="password" required autoComplete="new-password" className="control" />
        </Field>
        <Button type="submit" disabled={change.isPending}>
          Change password
        </Button>
      </form>
      <ErrorText>{change.error?.message}</ErrorText>
      {change.isSuccess && <p role="status">Your password is changed.</p>}
    </Section>
  );
}
