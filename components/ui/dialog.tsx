"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { IconButton } from "./button";
import { Scroller } from "./scroller";

const SHAPES = {
  small: "m-auto max-h-[90dvh] w-md rounded-xl border",
  large: "m-auto max-h-[90dvh] w-4xl rounded-xl border",
  drawer: "ml-auto h-dvh max-h-none w-2xl border-l",
};

interface DialogProps {
  title: ReactNode;
  shape?: keyof typeof SHAPES;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser's own dialog traps focus and closes on Escape. */
export function Dialog({ title, shape = "small", onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
  }, []);

  return (
    <dialog
      ref={dialog}
      onClose={onClose}
      closedby="any"
      aria-labelledby={titleId}
      className={`max-w-full flex-col bg-surface text-ink shadow-xl backdrop:bg-[#0007] open:flex ${SHAPES[shape]}`}
    >
      <div className="flex items-center justify-between gap-3 border-b py-2 pr-2 pl-5">
        <h2 id={titleId} className="min-w-0 font-semibold wrap-anywhere">
          {title}
        </h2>
        <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </div>
      <Scroller className="grid min-h-0 grid-cols-1 content-start gap-4 overflow-y-auto p-5">
        {children}
      </Scroller>
    </dialog>
  );
}
