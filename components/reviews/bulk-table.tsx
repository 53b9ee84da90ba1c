import { type ReactNode, useMemo } from "react";
import { Arguments, InlineValue } from "@/components/call/arguments";
import { Inline } from "@/components/call/revealed";
import { nameOf } from "@/lib/chap/envelope";
import { callOf } from "@/lib/chap/task";
import { type JsonObject, jsonEquals, memberOf } from "@/lib/json/value";
import type { BulkOffer } from "@/lib/reviews/bulk";

interface BulkTableProps {
  calls: BulkOffer["calls"];
  skipped: ReadonlySet<string>;
  onSkip(skipped: ReadonlySet<string>): void;
}

/** What the calls share, once, and then a column for each argument in which they differ. */
export function BulkTable({ calls, skipped, onSkip }: BulkTableProps): ReactNode {
  const { rows, shared, differing } = useMemo(() => compare(calls), [calls]);
  const toggle = (id: string): void =>
    onSkip(new Set(skipped.has(id) ? [...skipped].filter((other) => other !== id) : [...skipped, id]));
  const cell = "px-3 py-1.5 text-left align-top";

  return (
    <>
      {Object.keys(shared).length > 0 && (
        <section className="grid grid-cols-1 gap-1.5">
          <h3 className="heading">The same in every call</h3>
          <Arguments args={shared} />
        </section>
      )}
      <table className="w-full border">
        <thead className="heading bg-canvas">
          <tr>
            <th className={cell}>Include</th>
            {differing.map((name) => (
              <th key={name} className={`${cell} wrap-anywhere`}>
                <Inline text={name} />
              </th>
            ))}
            <th className={cell}>Agent</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, agent, args }, i) => (
            <tr key={id} className="border-t">
              <td className={`${cell} w-0`}>
                <input
                  type="checkbox"
                  className="size-4 align-middle"
                  aria-label={`Include call ${i + 1}`}
                  checked={!skipped.has(id)}
                  onChange={() => toggle(id)}
                />
              </td>
              {differing.map((name) => {
                const value = memberOf(args, name);
                return (
                  <td key={name} className={cell}>
                    {value === undefined ? (
                      <i className="text-muted">absent</i>
                    ) : (
                      <InlineValue value={value} />
                    )}
                  </td>
                );
              })}
              <td className={`${cell} text-muted wrap-anywhere`}>{nameOf(agent)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function compare(calls: BulkOffer["calls"]) {
  const rows = calls.map(({ id, agent, artefact }) => ({ id, agent, args: callOf(artefact).args }));
  const first = rows[0]?.args ?? {};
  const names = new Set(rows.flatMap(({ args }) => Object.keys(args)));
  const differing = [...names].filter((name) =>
    rows.some(({ args }) => !jsonEquals(memberOf(args, name), memberOf(first, name))),
  );
  const shared: JsonObject = Object.fromEntries(
    Object.entries(first).filter(([name]) => !differing.includes(name)),
  );
  return { rows, shared, differing };
}
