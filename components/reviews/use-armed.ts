import { useEffect, useState } from "react";

/** Longer than a double click, and than it takes to stop a finger that is already moving. */
const ARMING_MS = 500;

/** False for a moment after `subject` comes on screen, so that a press meant for the last one decides nothing. */
export function useArmed(subject: unknown): boolean {
  const [armedFor, setArmedFor] = useState<{ subject: unknown }>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedFor({ subject }), ARMING_MS);
    return () => clearTimeout(timer);
  }, [subject]);
  return armedFor !== undefined && armedFor.subject === subject;
}
