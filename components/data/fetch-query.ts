import type { QueryData, QueryInput, QueryName } from "@/lib/api/queries";
import { Problem } from "@/lib/problem";

export function dashboardPath(workspace: string, path: string): string {
  return `/api/dashboard/${workspace}/${path}`;
}

export async function fetchQuery<Name extends QueryName>(
  workspace: string,
  name: Name,
  input?: QueryInput<Name>,
): Promise<QueryData<Name>> {
  const query = new URLSearchParams({ input: JSON.stringify(input ?? {}) });
  const unreachable = (): never => {
    throw new Problem("unavailable", "The server cannot be reached.");
  };
  const response = await fetch(dashboardPath(workspace, `${name}?${query}`)).catch(unreachable);
  const body = await response.json().catch(unreachable);
  if (!response.ok) throw new Problem(body.code, body.detail);
  return body;
}
