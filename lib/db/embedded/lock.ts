import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** Long enough for the process of a server that was just killed to go. */
const PATIENCE_MS = 2000;

/**
 * Locks the working directory until this process ends; false if another process holds it.
 *
 * Node has no flock, and a pid in a file means nothing after a reboot or in another container. So a claim
 * is a listening socket, which the kernel silences exactly when its process dies. Each contender makes its
 * claim before it looks for others, so of any two at least one sees its rival and withdraws.
 */
export async function lockWorkingDirectory(): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await tryLock())) {
    if (performance.now() > deadline) return false;
    // Random, so that two who withdrew together do not come back together.
    await sleep(randomInt(10, 100));
  }
  return true;
}

async function tryLock(): Promise<boolean> {
  // No name is used twice, so removing a dead claim can never remove its successor.
  const claim = `${randomUUID()}.lock`;
  const listener = createServer((probe) => probe.destroy()).listen(claim);
  await once(listener, "listening");

  const rivals = readdirSync(".").filter((name) => name.endsWith(".lock") && name !== claim);
  const contested = (await Promise.all(rivals.map(isAlive))).includes(true);
  // A claim looks dead between bind and listen, so an earlier winner may have removed this one.
  if (contested || !existsSync(claim)) {
    listener.close();
    return false;
  }
  for (const rival of rivals) rmSync(rival, { force: true });
  return true;
}

function isAlive(claim: string): Promise<boolean> {
  const probe = connect(claim);
  return once(probe, "connect")
    .then(
      () => true,
      // Any other failure proves nothing, so it counts as alive.
      (error: NodeJS.ErrnoException) => error.code !== "ECONNREFUSED" && error.code !== "ENOENT",
    )
    .finally(() => probe.destroy());
}
