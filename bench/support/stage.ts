import { summariseFinished } from "@/lib/audit/summaries/summarise-finished";
import { personFor } from "@/lib/chap/envelope";
import { readHead } from "@/lib/ledger/read";
import { unlessRefused } from "@/lib/problem";
import { openServices } from "@/lib/server/services";
import { readSettings } from "@/lib/server/settings";
import { client, PASSWORD } from "@/test/served-workspace";
import { launchServer, OPERATOR_KEY, type Server } from "@/test/server";
import { PEOPLE, SEEDED, type Size, seed } from "./seed";

const SECRET = "the-benchmark-signs-its-chains-with-this";

/** One workspace, as the benchmark's agent and reviewer reach it. */
export interface Cast {
  url: string;
  workspace: string;
  agent: { participant: string; key: string };
  person: { participant: string; key: string; email: string; password: string };
}

/** What each part of the benchmark is given: the built product on a real Postgres, with a seeded workspace. */
export interface Stage extends Cast {
  server: Server;
  quick: boolean;
}

/** Seeds the database, unless an earlier run has. */
export async function seedOnce(databaseUrl: string, dataDir: string, size: Size): Promise<void> {
  const settings = readSettings({
    DATABASE_URL: databaseUrl,
    COUNTERSIGN_SECRET: SECRET,
    COUNTERSIGN_DATA_DIR: dataDir,
  });
  const services = await openServices(settings);
  try {
    if (!(await readHead(services.db, SEEDED).catch(unlessRefused))) await seed(services, size, PASSWORD);
    // As the server's jobs and autovacuum would have, over that year.
    await summariseFinished(services);
    await services.db.withoutTimeLimit((db) => db.$client`vacuum analyze`);
  } finally {
    await services.close();
  }
}

/** With no URL, on the embedded database. */
export function serveFrom(databaseUrl?: string): Promise<Server> {
  return launchServer({ firstStart: true, env: { DATABASE_URL: databaseUrl, COUNTERSIGN_SECRET: SECRET } });
}

/** Makes keys in the seeded workspace, or in a new one. */
export async function castFor({ url }: Server, workspace: "seeded" | "new"): Promise<Cast> {
  const operator = client(url, OPERATOR_KEY);
  const [id, email] = [workspace === "seeded" ? SEEDED : `wsp_${Date.now()}`, PEOPLE[0] as string];
  if (workspace === "new") {
    await operator.json("POST", "/workspaces", { id });
    await operator.json("POST", `/workspaces/${id}/members`, {
      email,
      name: email,
      role: "admin",
      password: PASSWORD,
    });
  }
  const keyed = async (participant: string) => ({
    participant,
    key: (await operator.json("POST", `/workspaces/${id}/keys`, { participant })).key as string,
  });
  const person = { ...(await keyed(personFor(email))), email, password: PASSWORD };
  return { url, workspace: id, agent: await keyed("agent:billing"), person };
}
