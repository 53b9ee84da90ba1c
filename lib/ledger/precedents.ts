import { type Envelope, nameOf, POLICY } from "@/lib/chap/envelope";
import { callOf, type Task } from "@/lib/chap/task";
import { type NewMemory, termsFor, withoutVersion } from "@/lib/db/memories";
import { diffJson } from "@/lib/json/diff";
import { clip } from "@/lib/text/clip";
import { describeArguments, describeChanges, describeTool } from "@/lib/text/describe-call";
import { redactText } from "@/lib/text/redact";

const MAX_RATIONALE = 800;
const MAX_HINT = 200;

export type Hints = readonly (string | null | undefined)[];

/** The memory that an entry leaves, if it is an edit or a denial by one of the workspace's own people. */
export function precedentOf(
  { method, params }: Envelope,
  before: Task,
  after: Task,
  hints: Hints,
): NewMemory | undefined {
  const isEdit = method === "decide.override" && after.wants === "decision";
  const step = after.steps.at(-1);
  if (!step || !(isEdit || method === "decide.reject") || step.by === POLICY || after.relay) return undefined;

  const { tool, args } = callOf(before.artefact);
  const changes = isEdit ? describeChanges(diffJson(args, callOf(after.artefact).args)) : "";
  const why = clip(redactText(step.rationale ?? ""), MAX_RATIONALE);
  const [tags, proposed] = [step.tags?.join(", ") ?? "", describeArguments(args)];
  const hinted = hints.map((hint) => (hint ? redactText(clip(hint, MAX_HINT)) : "")).join(" ");
  // In order of worth, since a packet may cut the end off.
  const lines = [
    `${nameOf(step.by)} ${isEdit ? "edited" : "denied"} a call to ${describeTool(tool)}.`,
    why && `Why: ${why}`,
    changes && `Changed: ${changes}`,
    tags && `Tags: ${tags}`,
    `Proposed: ${proposed}`,
  ];
  return {
    workspace: params.workspace,
    agent: withoutVersion(after.agent),
    requestId: after.requestId,
    origin: "precedent",
    kind: "precedent",
    text: lines.filter(Boolean).join("\n"),
    terms: termsFor(`${tool} ${proposed} ${changes} ${hinted}`.replace(/\\[nrt]/g, " "), `${why} ${tags}`),
    createdAt: step.at,
    tool,
    reviewId: after.id,
    seq: step.seq,
  };
}
