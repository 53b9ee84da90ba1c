// What every walk reads in an envelope's canonical text, which is far quicker than parsing it.
import type { Envelope } from "@/lib/chap/envelope";
import type { Entry } from "@/lib/chap/link";
import { type Fault, fault } from "./verdict";

/**
 * The link does not cover `arrived`, but our envelopes repeat it as `ts`. In their canonical text that
 * is the last member of its name, so the check needs no parsing.
 */
export function checkTime({ seq, arrived, envelope }: Entry): Fault | undefined {
  if (envelope.startsWith(`"ts":${JSON.stringify(arrived)}`, envelope.lastIndexOf('"ts":"')))
    return undefined;
  return fault("time_altered", seq, `The time of entry ${seq} is not the one in its envelope.`);
}

/** Whether this is the outcome of a call that ran with other arguments than were approved. Few need parsing. */
export function reportsOtherArguments({ envelope }: Entry): boolean {
  if (!envelope.includes('differs":true')) return false;
  try {
    const { method, params }: Envelope = JSON.parse(envelope);
    return method === "countersign.outcome" && params.differs;
  } catch {
    return false;
  }
}
