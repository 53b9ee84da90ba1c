import { useEffect, useState } from "react";
import { isTyping } from "@/components/ui/use-shortcuts";

/** Longer than a double click, and than it takes to stop a finger that is already moving. */
const ARMING_MS = 500;

/**
 * False for a moment after `subject` comes on screen, so that a press meant for the last one decides
 * nothing. Each stray letter starts the moment again: someone who is typing has not seen the change.
 */
export function useArmed(subject: unknown): boolean {
  const [armedFor, setArmedFor] = useState<{ subject: unknown }>();
  useEffect(() => {
    let timer: number;
    const wait = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => {
        window.removeEventListener("keydown", onKeyDown);
        setArmedFor({ subject });
      }, ARMING_MS);
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key.length === 1 && !isTyping(event)) wait();
    };
    wait();
    window.addEventListener("keydown", onKeyDown);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("keydown", onKeyDown);
    };
  }, [subject]);
  return armedFor !== undefined && armedFor.subject === subject;
}
