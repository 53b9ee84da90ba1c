/** Resolves at Ctrl-C or SIGTERM. Repeats are ignored, since npm passes on a signal that we also get. */
export function untilInterrupted(): Promise<void> {
  return new Promise((resolve) => {
    process.on("SIGINT", resolve);
    process.on("SIGTERM", resolve);
  });
}
