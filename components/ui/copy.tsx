"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { IconButton } from "./button";

/** Text to take elsewhere: a key, a link, a program. */
export function CopyBlock({ text, label }: { text: string; label: string }): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    // Pages served over plain HTTP have no clipboard. The selection then leaves one keystroke to go.
    if (block.current) getSelection()?.selectAllChildren(block.current);
    if (!isSecureContext) return;
    await navigator.clipboard.writeText(text);
    setCopied(true);
  }

  return (
    <figure aria-label={label} className="flex items-start rounded-lg border bg-canvas text-left text-ink">
      <pre ref={block} className="verbatim min-w-0 flex-1 px-3 py-2.5">
        {text}
      </pre>
      <IconButton icon={copied ? Check : Copy} label="Copy" className="m-1" onClick={copy} />
    </figure>
  );
}
