/** What a `decide.*` entry did. An override is an edit or an answer. */
export const DECISIONS = ["approve", "edit", "answer", "deny"] as const;
export type Decision = (typeof DECISIONS)[number];

/** A relayed decision was made elsewhere, and we have only the relay's word for it. */
export const DECIDERS = ["person", "rule", "relay"] as const;
export type Decider = (typeof DECIDERS)[number];

/** Whether an edit refined what the agent meant to do, or replaced it. */
export const INTENTS = ["preserved", "changed"] as const;
export type Intent = (typeof INTENTS)[number];

/** What a `countersign.outcome` reported. A run with other arguments than were approved is only that. */
export const RUN_ENDINGS = ["succeeded", "failed", "differed"] as const;
export type RunEnding = (typeof RUN_ENDINGS)[number];
