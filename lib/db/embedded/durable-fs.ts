import { fsyncSync } from "node:fs";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { syncPath } from "./fsync";

/** The part of Emscripten's file system that DurableFS relies on. It is internal: PGlite is pinned. */
interface EmscriptenNodeFS {
  stream_ops: { fsync?(stream: { nfd: number }): void };
  node_ops: { mknod(parent: unknown, ...rest: unknown[]): unknown };
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
}

/** PGlite's file system ignores fsync. This one passes it on, from before recovery starts. */
export class DurableFS extends NodeFS {
  override async init(...args: Parameters<NodeFS["init"]>) {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun?.push((module) => {
      const nodefs = module.NODEFS as unknown as EmscriptenNodeFS;
      nodefs.stream_ops.fsync = (stream) => nodefs.tryFSOperation(() => fsyncSync(stream.nfd));

      // Postgres syncs a new table's file but not its directory, which only some file systems forgive.
      const { mknod } = nodefs.node_ops;
      nodefs.node_ops.mknod = (parent, ...rest) => {
        const node = mknod(parent, ...rest);
        nodefs.tryFSOperation(() => syncPath(nodefs.realPath(parent)));
        return node;
      };
    });
    return { emscriptenOpts };
  }
}
