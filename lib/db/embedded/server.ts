import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import type { PGlite } from "@electric-sql/pglite";
import { Session } from "./session";
import { isCancelRequest, MessageSplitter } from "./wire";

/** Serves `cluster` on a Unix socket, to one connection at a time. The others wait their turn. */
export async function serve(cluster: PGlite, path: string): Promise<{ close(): Promise<void> }> {
  const session = new Session(cluster);
  const sockets = new Set<Socket>();
  let lastTurn = Promise.resolve();

  async function converse(socket: Socket) {
    const batches = readBatches(socket);
    const { value: greeting } = await batches.next();
    // By the time a cancel request is read, its query is over.
    if (!greeting?.[0] || isCancelRequest(greeting[0])) return;

    lastTurn = lastTurn.then(async () => {
      await answer(socket, greeting);
      for await (const messages of batches) await answer(socket, messages);
      await session.reset();
    });
    await lastTurn;
  }

  async function answer(socket: Socket, messages: Buffer[]) {
    if (socket.destroyed) return;
    const replies = Buffer.concat(await session.exchange(messages));
    if (replies.length > 0) socket.write(replies);
  }

  const server = createServer(async (socket) => {
    sockets.add(socket);
    // A broken connection is no more than a closed one.
    socket.on("error", () => {});
    await converse(socket);
    socket.destroy();
    sockets.delete(socket);
  });
  // Left by a crash: this process holds the lock.
  rmSync(path, { force: true });
  await once(server.listen(path), "listening");

  return {
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await lastTurn;
      await session.close();
    },
  };
}

/** Whole messages, as many at a time as have arrived, until the connection ends or breaks. */
async function* readBatches(socket: Socket): AsyncGenerator<Buffer[], undefined> {
  const splitter = new MessageSplitter();
  try {
    for await (const chunk of socket) {
      const messages = splitter.push(chunk);
      if (messages.length > 0) yield messages;
    }
  } catch (error) {
    if (!socket.destroyed) throw error;
  }
}
