import { useEffect, useMemo, useRef, useState } from "react";
import type { Violation } from "@/lib/json/schema";
import { type JsonObject, stringifyJson } from "@/lib/json/value";

const TYPING_PAUSE_MS = 100;
const TIME_LIMIT_MS = 3000;
const NONE: Violation[] = [];

/**
 * What the tool's schema has against the edit. It is checked in a worker, which can be ended, because
 * an agent's schema may never finish. The server checks again, and has the last word.
 */
export function useViolations(
  schemaJson: string | null,
  original: JsonObject,
  text: string | undefined,
): Violation[] {
  const originalJson = useMemo(() => stringifyJson(original), [original]);
  const [found, setFound] = useState({ text, violations: NONE });
  const idle = useRef<Worker>(undefined);

  useEffect(() => () => idle.current?.terminate(), []);
  useEffect(() => {
    if (!schemaJson || text === undefined) return;
    let busy: Worker | undefined;
    const start = setTimeout(() => {
      busy = idle.current ?? new Worker(new URL("./schema.worker.ts", import.meta.url));
      idle.current = undefined;
      busy.onmessage = ({ data }) => {
        [idle.current, busy] = [busy, undefined];
        setFound({ text, violations: data });
      };
      busy.postMessage([schemaJson, originalJson, text]);
    }, TYPING_PAUSE_MS);
    const limit = setTimeout(() => busy?.terminate(), TIME_LIMIT_MS);

    return () => {
      clearTimeout(start);
      clearTimeout(limit);
      busy?.terminate();
    };
  }, [schemaJson, originalJson, text]);

  return found.text === text ? found.violations : NONE;
}
