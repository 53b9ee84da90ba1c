"use client";

import type { ReactNode } from "react";
import { inviteAction, removeMemberAction, setRoleAction } from "@/app/settings/actions";
import { Inline } from "@/components/call/revealed";
import { useData } from "@/components/data/queries";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { CopyBlock } from "@/components/ui/copy";
import { ErrorText, Field, Select } from "@/components/ui/field";
import { submitting } from "@/components/ui/form";
import { INLINE_FORM, ROWS, Section } from "@/components/ui/section";
import { Badge } from "@/components/ui/tone";
import type { Person } from "@/lib/access/list-members";
import { may } from "@/lib/access/permissions";
import { nameOf, PERSON_ROLES } from "@/lib/chap/envelope";

export function People(): ReactNode {
  const manages = may(useViewer().role, "manage");
  const people = useData("people").data ?? [];
  return (
    <Section
      id="people"
      title="People"
      lead="Reviewers decide. Auditors only read. Admins decide, and manage people, keys and rules."
    >
      <ul className={ROWS}>
        {people.map((person) => (
          <PersonRow key={person.participant} person={person} manages={manages} />
        ))}
      </ul>
      {manages && <Invite />}
    </Section>
  );
}

function PersonRow({
  person: { participant, name, role, invited },
  manages,
}: {
  person: Person;
  manages: boolean;
}): ReactNode {
  const isSelf = useViewer().participant === participant;
  // The whole page depends on one's own role.
  const afterChange = (): void => void (isSelf && location.reload());
  const setRole = useAction(setRoleAction, afterChange);
  const remove = useAction(removeMemberAction, afterChange);
  const email = nameOf(participant);

  return (
    <li>
      <span className="min-w-48 flex-1 wrap-anywhere">
        <Inline text={name} className="mr-2 font-medium" /> <span className="text-muted">{email}</span>
      </span>
      {invited && <Badge tone="warn">invited</Badge>}
      {manages ? (
        <>
          <Select
            aria-label={`Role of ${email}`}
            value={role}
            options={PERSON_ROLES}
            onChange={(next) => setRole.mutate({ participant, role: next })}
          />
          <Confirm
            verb="Remove"
            subject={email}
            consequence="They lose access to this workspace, and their keys are revoked. Their decisions stay on the chain."
            onConfirm={() => remove.mutate({ participant })}
          />
        </>
      ) : (
        <span className="text-muted">{role}</span>
      )}
      <ErrorText>{(setRole.error ?? remove.error)?.message}</ErrorText>
    </li>
  );
}

function Invite(): ReactNode {
  const invite = useAction(inviteAction);
  const link = invite.data?.invite_url;
  return (
    <>
      <form key={link} className={INLINE_FORM} {...submitting(invite.mutate)}>
        <Field label="Name">
          <input name="name" required autoComplete="off" className="control" />
        </Field>
        <Field label="Email">
          <input name="email" type="email" required autoComplete="off" className="control" />
        </Field>
        <Field label="Role" className="flex-none!">
          <Select name="role" options={PERSON_ROLES} />
        </Field>
        <Button type="submit" disabled={invite.isPending}>
          Invite
        </Button>
      </form>
      <ErrorText>{invite.error?.message}</ErrorText>
      {invite.data && link && (
        <>
          <p>
            Send this link to {nameOf(invite.data.participant)}. It works once, for seven days, and is not
            shown again.
          </p>
          <CopyBlock label="Invitation link" text={link} />
        </>
      )}
    </>
  );
}
