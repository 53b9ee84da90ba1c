import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { takeTurn } from "@/lib/demo/act";
import { DEMO_EMAIL, seedDemo } from "@/lib/demo/seed";
import { repeat } from "@/lib/server/repeat";
import { serve } from "@/lib/server/serve";
import { readSettings } from "@/lib/server/settings";
import { untilInterrupted } from "./interrupt";

const TURN_MS = 8000;

/** A made-up workspace in a database of its own, which is gone when the demo ends. */
export async function demoCommand(): Promise<number> {
  const interrupted = untilInterrupted();
  const dataDir = await mkdtemp(path.join(tmpdir(), "countersign-demo-"));
  // Only the address comes from the environment, so the demo can never write to a real database.
  const { PORT = "3001", COUNTERSIGN_HOST, COUNTERSIGN_URL } = process.env;
  const address = { PORT, COUNTERSIGN_HOST, COUNTERSIGN_URL: COUNTERSIGN_HOST && COUNTERSIGN_URL };
  const settings = readSettings({ ...address, COUNTERSIGN_DATA_DIR: dataDir });
  try {
    const password = randomBytes(6).toString("hex");
    const { services, stop } = await serve(settings, { prepare: (empty) => seedDemo(empty, password) });
    const stopActing = repeat(TURN_MS, () => takeTurn(services));
    console.log(
      `The demo is ready at ${settings.url}\n\n  Email     ${DEMO_EMAIL}\n  Password  ${password}\n`,
    );
    console.log("Its data is made up, and is deleted when you press Ctrl-C.");
    await interrupted;
    await Promise.all([stopActing(), stop()]);
    return 0;
  } finally {
    await rm(dataDir, { recursive: true, maxRetries: 10 });
  }
}
