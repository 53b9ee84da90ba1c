import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { setUpLink } from "@/lib/access/set-up";
import { serve } from "@/lib/server/serve";
import { openServices } from "@/lib/server/services";
import { readSettings } from "@/lib/server/settings";
import { untilInterrupted } from "./interrupt";

export async function serveCommand(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { dev: { type: "boolean" } } });
  // V8 otherwise lets the heap reach four times what is live before it collects, as during a long export.
  setFlagsFromString("--heap-growing-percent=50");
  const settings = readSettings(process.env);
  const services = await openServices(settings);
  try {
    const link = await setUpLink(services);
    const stop = await serve(services, settings, values);
    const database = settings.databaseUrl ? "Postgres" : `the embedded database in ${settings.dataDir}`;
    const welcome =
      link && `\n\nCreate the first admin and workspace with this one-time link:\n\n  ${link}\n`;
    console.log(`Countersign is ready at ${settings.url}, on ${database}${welcome ?? ""}`);
    await untilInterrupted();
    await stop();
    return 0;
  } finally {
    await services.close();
  }
}
