import type { Call } from "@/lib/chap/envelope";
import { digestOf } from "@/lib/chap/link";
import { highestRisk } from "@/lib/chap/quorum";
import { callOf, isClosed, statusOf, type Task } from "@/lib/chap/task";
import { reviews } from "@/lib/db/schema";
import { rowReader } from "@/lib/db/statement";
import { stringifyJson } from "@/lib/json/value";
import { clip } from "@/lib/text/clip";

export type ReviewRow = typeof reviews.$inferSelect;
export const readReview = rowReader(reviews);

const PREVIEW_ARGUMENTS = 3;
const PREVIEW_LENGTH = 80;

export function project(workspace: string, task: Task): ReviewRow {
  const status = statusOf(task);
  const { tool, args, numbers } = task.proposed ?? task.artefact;
  return {
    ...task,
    workspace,
    status,
    tool,
    risk: highestRisk(task.requirements),
    preview: previewOf(callOf(task.artefact)),
    // A relayed call is like no call that was reviewed here.
    likeness: digestOf({ workspace, tool, args, numbers, relay: task.relay ?? undefined }),
    closedSeq: isClosed(task) ? (task.steps.at(-1)?.seq ?? null) : null,
  };
}

function previewOf({ args }: Call): ReviewRow["preview"] {
  return Object.entries(args)
    .slice(0, PREVIEW_ARGUMENTS)
    .map(([name, value]) => [
      clip(name, PREVIEW_LENGTH),
      clip(typeof value === "string" ? value : stringifyJson(value), PREVIEW_LENGTH),
    ]);
}
