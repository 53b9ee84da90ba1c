/** What a `decide.*` entry did. An override is an edit or an answer. */
export const DECISIONS = ["approve", "edit", "answer", "deny"] as const;
export type Decision = (typeof DECISIONS)[number];

export const DECIDERS = ["person", "rule"] as const;
export type Decider = (typeof DECIDERS)[number];

/** Whether an edit refined what the agent meant to do, or replaced it. */
export const INTENTS = ["preserved", "changed"] as const;
export type Intent = (typeof INTENTS)[number];
