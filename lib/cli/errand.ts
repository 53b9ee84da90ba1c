import { operatorIn } from "@/lib/access/authenticate";
import type { Context } from "@/lib/context";
import { loadSecret } from "@/lib/server/secret";
import { openServices } from "@/lib/server/services";
import { listeningUrl, type Settings } from "@/lib/server/settings";

/** An operation that a command runs as the operator, with no more than the server's settings. */
export interface Errand<T> {
  operation(ctx: Context, input: unknown): Promise<T>;
  input: object;
  workspace?: string;
  /** Where a running server does the same, and the token that shows it that we can read its secret. */
  path: string;
  token(secret: string): string;
}

/** The embedded database admits one process. If a server has it, the server must do the work. */
export function isHeldByServer(error: Error): boolean {
  return error.message.includes("Another Countersign server");
}

export async function runErrand<T>(settings: Settings, errand: Errand<T>): Promise<T> {
  const services = await openServices(settings).catch((error: Error) => {
    if (isHeldByServer(error)) return undefined;
    throw error;
  });
  if (!services) return askServer(settings, errand);
  const actor = operatorIn(errand.workspace ?? "");
  return errand.operation({ ...services, actor }, errand.input).finally(() => services.close());
}

export async function askServer<T>(
  settings: Settings,
  { path, token, input }: Pick<Errand<T>, "path" | "token" | "input">,
): Promise<T> {
  // It is on this machine, so the token need not pass through a proxy.
  const url = listeningUrl(settings.host, settings.port);
  const response = await fetch(`${url}${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token(settings.secret ?? (await loadSecret(settings.dataDir)))}` },
    body: JSON.stringify(input),
  }).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  if (response?.ok && answer) return answer;
  throw new Error(
    answer?.detail ??
      `A server is using the database but does not answer at ${url}. Use its settings, or stop it first.`,
  );
}
