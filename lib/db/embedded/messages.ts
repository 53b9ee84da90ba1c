/** From the parent to the database process. */
export type Command = "connect" | "stop";

/** From the database process to its parent. A socket travels with "connected". */
export type Report = { type: "ready" } | { type: "connected" } | { type: "failed"; cause: string };
