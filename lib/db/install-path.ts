import { createRequire } from "node:module";
import path from "node:path";

/** A path inside the installed package, whatever the working directory. */
export function installPath(...parts: string[]): string {
  const manifest = createRequire(import.meta.url).resolve("#package.json");
  return path.join(/* turbopackIgnore: true */ path.dirname(manifest), ...parts);
}
