import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { setUpLink } from "@/lib/access/set-up";
import { captureConsole } from "@/lib/log";
import { serve } from "@/lib/server/serve";
import { readSettings } from "@/lib/server/settings";
import { untilInterrupted } from "./interrupt";

export async function serveCommand(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { dev: { type: "boolean" } } });
  // V8 otherwise lets the heap reach four times what is live before it collects, as during a long export.
  setFlagsFromString("--heap-growing-percent=50");
  const settings = readSettings(process.env);
  const interrupted = untilInterrupted();

  let link: string | undefined;
  const starting = serve(settings, {
    ...values,
    prepare: async (services) => (link = await setUpLink(services)),
  });
  const serving = await Promise.race([starting, interrupted]);
  // There is nothing to drain yet, and a migration that is cut off is rolled back.
  if (!serving) return 0;

  if (!values.dev) captureConsole();
  const database = settings.databaseUrl ? "Postgres" : `the embedded database in ${settings.dataDir}`;
  const welcome = link && `\n\nCreate the first admin and workspace with this one-time link:\n\n  ${link}\n`;
  console.log(`Countersign is ready at ${settings.url}, on ${database}${welcome ?? ""}`);
  await interrupted;
  await serving.stop();
  return 0;
}
