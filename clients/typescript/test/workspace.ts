import { afterAll, afterEach, beforeAll, beforeEach, vi } from "vitest";
import { createWorkspace, type Workspace } from "@/test/served-workspace";
import { launchServer, type Server } from "@/test/server";

interface Here {
  server: Server;
  ws: Workspace;
  sam: Awaited<ReturnType<Workspace["addPerson"]>>;
}

/** Points `new Countersign()` at a new workspace on the built server, for each test. */
export function withWorkspaces(): Here {
  const here = {} as Here;
  beforeAll(async () => {
    here.server = await launchServer();
  });
  beforeEach(async () => {
    here.ws = await createWorkspace(here.server.url);
    here.sam = await here.ws.addPerson("sam");
    vi.stubEnv("COUNTERSIGN_URL", here.server.url).stubEnv("COUNTERSIGN_API_KEY", here.ws.agent.key);
    vi.stubEnv("LANGSMITH_TRACING", "false")
      .spyOn(console, "warn")
      .mockImplementation(() => {});
  });
  afterEach(() => void vi.restoreAllMocks());
  afterAll(() => here.server.remove());
  return here;
}

export function nextReview({ sam }: Here) {
  return vi.waitUntil(async () => (await sam.api.json("GET", "/pending")).reviews[0], { timeout: 30_000 });
}

export async function decideNext(here: Here, decision: object) {
  return here.sam.decide(await nextReview(here), decision);
}

export async function runOf({ sam }: Here, { id }: { id: string }) {
  const { run } = await sam.api.json("GET", `/reviews/${id}`);
  return run && { status: run.status, args_differ: run.args_differ };
}
