import type { ReactNode } from "react";
import { retireMemoryAction, shareMemoryAction } from "@/app/memory/actions";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { ErrorText } from "@/components/ui/field";
import { may } from "@/lib/access/permissions";
import type { Memory } from "@/lib/memory/record";

export function MemoryActions({ memory: { id, shared, retired } }: { memory: Memory }): ReactNode {
  const { role } = useViewer();
  const [share, retire] = [useAction(shareMemoryAction), useAction(retireMemoryAction)];
  if (!may(role, "decide")) return null;
  return (
    <div className="-my-1 -mr-2.5 ml-auto flex items-center text-sm">
      <ErrorText>{(share.error ?? retire.error)?.message}</ErrorText>
      {may(role, "manage") &&
        !retired &&
        (shared ? (
          <Button variant="quiet" onClick={() => share.mutate({ id, shared: false })}>
            Stop sharing
          </Button>
        ) : (
          <Confirm
            verb="Share"
            subject="this memory"
            consequence="Every agent in this workspace can then recall all of its text, by asking in its scope."
            onConfirm={() => share.mutate({ id, shared: true })}
          />
        ))}
      <Button variant="quiet" onClick={() => retire.mutate({ id, retired: !retired })}>
        {retired ? "Bring back" : "Retire"}
      </Button>
    </div>
  );
}
