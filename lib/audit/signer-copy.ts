import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { sha256 } from "#sha256";

/** What a server keeps outside the database, so that a change to the database cannot take it back. */
export interface Copy {
  checkpoint: string | null;
  /** When the operator last cleared the alarm, or "". */
  clearedAt: string;
}

export async function readCopy(dataDir: string, workspace: string): Promise<Copy> {
  const file = fileOf(dataDir, workspace);
  try {
    return JSON.parse(await readFile(file, "utf8"));
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return { checkpoint: null, clearedAt: "" };
    throw new Error(`The copy of the last checkpoint cannot be read: ${file}`, { cause });
  }
}

export async function writeCopy(dataDir: string, workspace: string, copy: Copy): Promise<void> {
  const file = fileOf(dataDir, workspace);
  const draft = `${file}.${randomUUID()}`;
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  // Renaming is atomic, so a crash leaves the old copy or the new one.
  try {
    await writeFile(draft, `${JSON.stringify(copy)}\n`, { flush: true });
    await rename(draft, file);
  } catch (error) {
    // On a full disk, each attempt would leave an empty file.
    await rm(draft, { force: true });
    throw error;
  }
}

function fileOf(dataDir: string, workspace: string): string {
  // The hash keeps `wsp_a` and `wsp_A` apart where file names ignore case.
  return path.join(
    dataDir,
    "checkpoints",
    `${encodeURIComponent(workspace)}.${sha256(workspace).slice(0, 8)}.json`,
  );
}
