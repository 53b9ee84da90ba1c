/** Resolves at Ctrl-C or SIGTERM. Repeats are ignored, since npm passes on a signal that we also get. */
export function untilInterrupted(): Promise<undefined> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve(undefined));
  });
}
