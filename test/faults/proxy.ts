// A TCP proxy on loopback that breaks its connections on request.
import { connect, createServer, type Socket } from "node:net";
import { listenOnLoopback } from "@/test/loopback";

/** Only a write to the chain sends this to the database. */
const ENVELOPE = "jsonrpc";
/** Postgres's last word on a transaction. */
const READY_AND_IDLE = "Z\0\0\0\x05I";

interface Link {
  near: Socket;
  far: Socket;
  /** Half open: nothing gets through, not even the news that one end has closed. */
  silent: boolean;
  /** Set once this link has been chosen to lose the reply to its commit. */
  onCommitted?: () => void;
}

export type TcpProxy = Awaited<ReturnType<typeof startProxy>>;

/** Passes each new connection to the next of `urls`. Its own `url` is the first with another port. */
export async function startProxy(...urls: string[]) {
  const ports = urls.map((url) => Number(new URL(url).port));
  const links = new Set<Link>();
  let [turn, refusing] = [0, false];
  let onNextWrite: ((link: Link, chunk: Buffer) => void) | undefined;

  function cut(link: Link) {
    link.near.destroy();
    link.far.destroy();
    links.delete(link);
  }

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    if (refusing) return void near.destroy();
    const far = connect({ host: "127.0.0.1", port: ports[turn++ % ports.length] as number, noDelay: true });
    const link: Link = { near, far, silent: false };
    links.add(link);

    near.on("data", (chunk) => {
      if (link.silent) return;
      const trap = onNextWrite;
      if (!trap || !chunk.includes(ENVELOPE)) return void far.write(chunk);
      onNextWrite = undefined;
      trap(link, chunk);
    });
    far.on("data", (chunk) => {
      if (link.silent) return;
      if (!link.onCommitted || !chunk.includes(READY_AND_IDLE)) return void near.write(chunk);
      cut(link);
      link.onCommitted();
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      from.on("end", () => link.silent || to.end());
      from.on("error", () => link.silent || cut(link));
    }
    near.on("close", () => link.silent || cut(link));
  });
  const url = new URL(urls[0] as string);
  url.port = `${await listenOnLoopback(server)}`;

  return {
    url: url.href.replace(/\/$/, ""),
    drop: () => links.forEach(cut),
    /** Drops every connection and takes no more, until what it returns is called. */
    unplug() {
      refusing = true;
      links.forEach(cut);
      return () => (refusing = false);
    },
    /** Connections that are made later work. */
    silence() {
      for (const link of links) link.silent = true;
    },
    /** Silences every connection halfway through a statement of the next write, which has the chain's lock. */
    silenceInMidWrite: () =>
      new Promise<void>((resolve) => {
        onNextWrite = ({ far }, chunk) => {
          far.write(chunk.subarray(0, chunk.indexOf(ENVELOPE)));
          for (const link of links) link.silent = true;
          resolve();
        };
      }),
    /** Lets the next write commit, and drops its connection instead of saying so. */
    loseCommitReply: () =>
      new Promise<void>((resolve) => {
        onNextWrite = (link, chunk) => {
          link.onCommitted = resolve;
          link.far.write(chunk);
        };
      }),
    /** As TCP does in the end. */
    dropSilent() {
      for (const link of links) if (link.silent) cut(link);
    },
    close() {
      server.close();
      links.forEach(cut);
    },
  };
}
