import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

/** Gives a new, empty folder on each call. They are outside the checkout, and go when the file's tests end. */
export function scratchFolders(): () => string {
  const root = mkdtempSync(path.join(tmpdir(), "countersign-scratch-"));
  // Some hold a whole node_modules.
  afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 10 }), 180_000);
  return () => mkdtempSync(`${root}/`);
}

/** Gives a new path on each call, at which there is nothing yet. */
export function scratchPaths(): (name?: string) => string {
  const newFolder = scratchFolders();
  return (name = "data") => path.join(newFolder(), name);
}
