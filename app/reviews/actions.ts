"use server";

import { act } from "@/app/session";
import type { Status } from "@/lib/chap/task";
import { parseJson } from "@/lib/json/parse";
import type { Outcome } from "@/lib/problem";
import { decideInBulk } from "@/lib/reviews/bulk";
import { decideReview } from "@/lib/reviews/decide-review";
import { abstainFromReview, askColleague } from "@/lib/reviews/pass-review";

export interface Note {
  rationale: string;
  tags: string[];
}

/** Arguments and results travel as JSON text, so that their numbers keep their digits. */
export interface DecisionForm extends Note {
  id: string;
  digest: string;
  decision: "approve" | "edit" | "deny" | "answer";
  intent_preserved?: boolean;
  argsJson?: string;
  resultJson?: string;
}

export async function decideAction(workspace: string, form: DecisionForm): Promise<Outcome<Status>> {
  return act(workspace, async (ctx) => {
    const { id, argsJson, resultJson, ...decision } = form;
    const review = await decideReview(ctx, id, {
      ...decision,
      ...(argsJson !== undefined && { args: parseJson(argsJson) }),
      ...(resultJson !== undefined && { result: parseJson(resultJson) }),
    });
    return review.status;
  });
}

export async function decideInBulkAction(
  workspace: string,
  form: Note & { decision: "approve" | "deny"; calls: { id: string; digest: string }[] },
): Promise<Outcome<{ id: string; reason: string }[]>> {
  return act(workspace, (ctx) => decideInBulk(ctx, form));
}

/** Asks the colleague if one is named, and otherwise abstains. */
export async function passAction(
  workspace: string,
  form: { id: string; reason: string; colleague?: string },
): Promise<Outcome<void>> {
  return act(workspace, async (ctx) => {
    await (form.colleague ? askColleague : abstainFromReview)(ctx, form.id, form);
  });
}
