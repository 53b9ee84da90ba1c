import { z } from "zod";
import type { Context } from "@/lib/context";
import { DEFAULT_SCOPE } from "@/lib/db/memories";
import { parseInput, scopeName } from "@/lib/input";
import { orElse } from "./input";
import { reachOf } from "./shelf";

const binding = z.object({ explicit_scope_id: orElse(scopeName, DEFAULT_SCOPE) });

/** A scope is only a name, so every one exists. */
export function resolveScope({ actor }: Context, input: unknown): object {
  const { scope } = reachOf(actor, parseInput(binding, input).explicit_scope_id);
  return {
    scope_id: scope,
    title: scope,
    summary: "Reviewers' corrections and the agent's own notes.",
    context_references: [],
    external_references: [],
    version: 1,
  };
}
