import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { newToken } from "@/lib/access/tokens";
import { syncPath } from "@/lib/db/embedded/fsync";
import type { Settings } from "./settings";

export function secretFile(dataDir: string): string {
  return path.join(dataDir, "secret");
}

/** The root secret, if it is set or was made earlier. It never goes into the database. */
export async function findSecret({ secret, dataDir }: Settings): Promise<string | undefined> {
  return (
    secret ??
    readSecret(dataDir).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw error;
      return undefined;
    })
  );
}

/** For the commands that work on a server's data, where a new secret could only be the wrong one. */
export async function requireSecret(settings: Settings): Promise<string> {
  const secret = await findSecret(settings);
  if (secret) return secret;
  throw new Error(
    `COUNTERSIGN_SECRET: Must be set to the secret that signs the chains, since ${secretFile(settings.dataDir)} does not exist.`,
  );
}

/** The root secret in the data directory. If there is none yet, it becomes `first`. */
export async function loadSecret(dataDir: string, first = newToken()): Promise<string> {
  const file = secretFile(dataDir);
  const draft = `${file}.${newToken()}`;
  await mkdir(dataDir, { recursive: true, mode: 0o700 });

  // Linking is atomic and never overwrites, so a crash or a second server cannot leave half a secret.
  await writeFile(draft, `${first}\n`, { mode: 0o600, flush: true });
  await link(draft, file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw error;
  });
  await rm(draft);
  syncPath(dataDir);
  return readSecret(dataDir);
}

async function readSecret(dataDir: string): Promise<string> {
  const secret = (await readFile(secretFile(dataDir), "utf8")).trim();
  if (secret.length < 32) throw new Error(`${secretFile(dataDir)} must hold at least 32 characters.`);
  return secret;
}
