import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog";

const KEYS = [
  ["J / K", "Next or previous call"],
  ["A", "Approve"],
  ["E", "Edit, or type an answer"],
  ["D", "Deny"],
  ["Ctrl or ⌘ + Enter", "Send the edit, answer or denial"],
  ["R / T", "Write a rationale or tags"],
  ["1 / 2 / 3", "Reuse a similar decision's rationale and tags"],
  ["I", "Toggle intent preserved"],
  ["S", "Abstain"],
  ["C", "Ask a colleague"],
  ["B", "Decide this tool's calls in bulk"],
  ["/", "Search"],
  ["F", "Filters"],
  ["H", "Switch between waiting and history"],
  ["Esc", "Leave a field or a dialog"],
  ["?", "This list"],
];

export function HelpDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="grid gap-2">
        {KEYS.map(([keys, effect]) => (
          <div key={keys} className="flex justify-between gap-4">
            <dt>{effect}</dt>
            <dd>
              <kbd className="rounded border bg-sunken px-1.5 py-0.5 font-sans text-xs">{keys}</kbd>
            </dd>
          </div>
        ))}
      </dl>
      <p className="text-muted">
        A held key never decides, nor does one that is pressed just as a call comes on screen.
      </p>
    </Dialog>
  );
}
