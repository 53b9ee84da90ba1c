import type { ReactNode } from "react";
import type { Seed } from "@/components/data/queries";
import { Shell } from "@/components/shell/shell";
import { type QueryInput, type QueryName, runQuery } from "@/lib/api/queries";
import type { Context } from "@/lib/context";
import type { Visit } from "./session";

/** Runs a query for the first paint. The browser's cache starts from the result. */
export async function preload<Name extends QueryName>(
  ctx: Context,
  name: Name,
  input?: QueryInput<Name>,
): Promise<Seed<Name>> {
  return { name, input, data: await runQuery(ctx, name, (input ?? {}) as QueryInput<Name>) };
}

interface DashboardProps extends Visit {
  title: string;
  seeds: Seed[];
  children: ReactNode;
}

/** Not a layout, since a layout outlives navigation and would go on showing a workspace that was left. */
export async function Dashboard({
  ctx,
  session,
  title,
  seeds,
  children,
}: DashboardProps): Promise<ReactNode> {
  const { workspace, participant, role } = ctx.actor;
  const workspaces = session.actors.map((actor) => actor.workspace);
  const viewer = { workspace, workspaces, participant, role, name: session.user.name, url: ctx.url };
  // As text, because React's own encoding drops an argument that is named `__proto__`.
  const seedsJson = JSON.stringify([...seeds, await preload(ctx, "status")]);
  return (
    <Shell key={workspace} viewer={viewer} title={title} seedsJson={seedsJson}>
      {children}
    </Shell>
  );
}

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export async function queryString(searchParams: SearchParams): Promise<URLSearchParams> {
  const given = Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0] ?? ""]);
  return new URLSearchParams(given);
}
