import { parseArgs } from "node:util";
import { operatorIn } from "@/lib/access/authenticate";
import { clearAlarm, clearingToken } from "@/lib/audit/clear-alarm";
import { loadSecret } from "@/lib/server/secret";
import { openServices } from "@/lib/server/services";
import { readSettings, type Settings } from "@/lib/server/settings";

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
  const { checkpoint } = await clear(readSettings(process.env), workspace, values);
  console.log(`The alarm is cleared, and the chain says so. Give auditors this checkpoint:\n\n${checkpoint}`);
  return 0;
}

async function clear(settings: Settings, workspace: string, input: object): Promise<{ checkpoint: string }> {
  const services = await openServices(settings).catch((error: Error) => {
    // The embedded database admits one process. If a server has it, the server must do the work.
    if (error.message.includes("Another Countersign server")) return undefined;
    throw error;
  });
  if (!services) return askServer(settings, workspace, input);
  return clearAlarm({ ...services, actor: operatorIn(workspace) }, input).finally(() => services.close());
}

async function askServer(
  settings: Settings,
  workspace: string,
  input: object,
): Promise<{ checkpoint: string }> {
  const token = clearingToken(settings.secret ?? (await loadSecret(settings.dataDir)), workspace);
  const response = await fetch(`${settings.url}/api/alarms/${encodeURIComponent(workspace)}/clear`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(input),
  }).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  if (response?.ok && answer?.checkpoint) return answer;
  throw new Error(
    answer?.detail ??
      `A server is using the database but does not answer at ${settings.url}. Use its settings, or stop it first.`,
  );
}
