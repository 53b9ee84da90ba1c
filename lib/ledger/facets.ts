import { contentOf, isCall } from "@/lib/chap/content";
import { type Envelope, POLICY } from "@/lib/chap/envelope";
import type { Operation } from "@/lib/chap/patch";
import type { Task } from "@/lib/chap/task";
import type { facets } from "@/lib/db/schema";
import { describePath, toIndex, toPath } from "@/lib/json/pointer";
import { clip } from "@/lib/text/clip";

export type FacetRow = typeof facets.$inferInsert;

const MAX_PATHS = 100;
const MAX_PATH_LENGTH = 80;

/** `task` is as the entry leaves it. What is read here never changes once a task has closed. */
export function facetsOf(seq: number, envelope: Envelope, task: Task | undefined): FacetRow {
  const { workspace, from, ts } = envelope.params;
  return {
    workspace,
    seq,
    day: ts.slice(0, 10),
    method: envelope.method,
    person: from.startsWith("human:") ? from : undefined,
    agent: task?.agent ?? (from.startsWith("agent:") ? from : undefined),
    tool: task?.artefact.tool,
    ran: endingOf(envelope),
    ...(task && decisionFacets(envelope, task)),
  };
}

function endingOf({ method, params }: Envelope): FacetRow["ran"] {
  if (method === "countersign.outcome") return params.differs ? "differed" : params.status;
}

function decisionFacets({ method, params }: Envelope, task: Task): Partial<FacetRow> | undefined {
  if (method !== "decide.approve" && method !== "decide.reject" && method !== "decide.override") return;
  const common = {
    decider: params.relayed_by ? "relay" : params.from === POLICY ? "rule" : "person",
    // Two servers' clocks may disagree.
    waitedMs: Math.max(0, Date.parse(params.ts) - Date.parse(task.createdAt)),
    tags: params.tags,
  } as const;
  if (method !== "decide.override") {
    return { ...common, decision: method === "decide.approve" ? "approve" : "deny" };
  }
  if (task.wants === "result") return { ...common, decision: "answer" };
  const { intent_preserved: preserved, diff } = params;
  const intent = preserved === undefined ? undefined : preserved ? "preserved" : "changed";
  return { ...common, decision: "edit", intent, paths: editedPaths(diff, isCall(contentOf(task))) };
}

/** Each argument once, the items of a list counting as one: `lines[].amount`. */
function editedPaths(patch: Operation[], ofCall: boolean): string[] {
  const paths = patch.flatMap(({ path }) => {
    const [root, ...steps] = ofCall ? toPath(path) : ["args", ...toPath(path)];
    if (root !== "args") return [];
    const anyItem = steps.map((step, depth) => (depth > 0 && toIndex(step) >= 0 ? 0 : step));
    return clip(describePath(anyItem).replaceAll("[0]", "[]") || "(all arguments)", MAX_PATH_LENGTH);
  });
  return [...new Set(paths)].slice(0, MAX_PATHS);
}
