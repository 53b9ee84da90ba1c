import { parseArgs } from "node:util";
import { clearAlarm, clearingToken } from "@/lib/audit/clear-alarm";
import { readSettings } from "@/lib/server/settings";
import { runErrand } from "./errand";

export async function clearAlarmCommand(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: { reason: { type: "string" } },
    allowPositionals: true,
  });
  const [workspace] = positionals;
  if (!workspace || positionals.length > 1 || !values.reason) {
    console.error("Usage: countersign clear-alarm WORKSPACE --reason TEXT");
    return 2;
  }
  const { checkpoint } = await runErrand(readSettings(process.env), {
    operation: clearAlarm,
    input: values,
    workspace,
    path: `/api/alarms/${encodeURIComponent(workspace)}/clear`,
    token: (secret) => clearingToken(secret, workspace),
  });
  console.log(`The alarm is cleared, and the chain says so. Give auditors this checkpoint:\n\n${checkpoint}`);
  return 0;
}
