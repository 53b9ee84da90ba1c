import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/tone";
import type { Draft } from "./use-draft";

/** Says what became of an edit that a colleague's got ahead of, and offers it back. */
export function OvertakenEdit({ draft }: { draft: Draft }): ReactNode {
  const { overtaken } = draft;
  if (overtaken === undefined) return null;
  return (
    <Notice role="alert" tone="changed" icon={Pencil}>
      <strong className="font-semibold">This call changed while you were editing it.</strong> Your edit is
      kept, but it does not include that change.
      <div className="mt-2 mb-1 flex flex-wrap gap-2 text-ink">
        <Button onClick={() => draft.setArgs(overtaken)}>Go on with my edit</Button>
        <Button onClick={() => draft.set({ edit: undefined })}>Discard my edit</Button>
      </div>
    </Notice>
  );
}
