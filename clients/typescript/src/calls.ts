export type Args = Record<string, unknown>;

export interface ToolCall {
  tool: string;
  args: Args;
  description?: string;
  /** A JSON Schema. Reviewers get a form from it, and the server refuses edits that break it. */
  parameters?: object;
  /** Why the agent wants this. Reviewers see it marked as unverified. */
  reason?: string;
}

export interface Approval {
  approved: true;
  reviewId: string;
  /** What may run: the reviewer's arguments if they edited the call, and otherwise a copy of yours. */
  args: Args;
  /** Present after an edit: what to tell the model, which would otherwise try the original again. */
  note?: string;
}

export interface Denial {
  approved: false;
  reviewId: string;
  /** What to tell the model. */
  message: string;
}

export type Decision = Approval | Denial;
