import { chmodSync, mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { syncPath } from "./fsync";

/**
 * Makes the database's own directory under `dataDir`. Its mode is all that keeps other users from the
 * files and the sockets, whatever the mode of `dataDir`.
 */
export function prepareDirectory(dataDir: string): string {
  const directory = resolve(dataDir, "postgres");
  const firstCreated = mkdirSync(directory, { recursive: true, mode: 0o700 });
  if (statSync(directory).uid !== process.getuid?.()) throw new Error(`${directory} belongs to another user`);
  chmodSync(directory, 0o700);

  // A new directory survives a power cut only once its parent is synced.
  for (let path = directory; firstCreated && path.startsWith(firstCreated); path = dirname(path)) {
    syncPath(dirname(path));
  }
  return directory;
}
