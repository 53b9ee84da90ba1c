import { closeSync, fsyncSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";

export function syncPath(path: string): void {
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export function syncTree(root: string): void {
  for (const name of readdirSync(root, { recursive: true, encoding: "utf8" })) syncPath(join(root, name));
  syncPath(root);
}
