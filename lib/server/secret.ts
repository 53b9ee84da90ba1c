import { link, mkdir, open, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { newToken } from "@/lib/access/tokens";

/** The root secret in the data directory, made on first use. It never goes into the database. */
export async function loadSecret(dataDir: string): Promise<string> {
  const file = path.join(dataDir, "secret");
  const draft = `${file}.${process.pid}`;
  await mkdir(dataDir, { recursive: true, mode: 0o700 });

  // Linking is atomic and never overwrites, so a crash or a second server cannot leave half a secret.
  await writeFile(draft, `${newToken()}\n`, { mode: 0o600, flush: true });
  await link(draft, file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw error;
  });
  await rm(draft);
  const directory = await open(dataDir);
  await directory.sync().finally(() => directory.close());

  return (await readFile(file, "utf8")).trim();
}
