import { connect, type Socket } from "node:net";

/**
 * One kept-alive HTTP/1.1 connection, for answers that state their length. The load shares its cores with the
 * server, and Node's own clients take about as much time for a request as the server does.
 */
export class Connection {
  readonly #socket: Socket;
  #received = Buffer.alloc(0);
  #waiting: { resolve(body: string): void; reject(error: Error): void } | undefined;

  constructor(private readonly url: URL) {
    this.#socket = connect({ host: url.hostname, port: Number(url.port), noDelay: true })
      .on("data", (chunk) => this.#take(chunk))
      .on("error", (error) => this.#waiting?.reject(error))
      .on("close", () => this.#waiting?.reject(new Error("The server closed the connection.")));
  }

  /** POSTs `body` if there is one. Anything but a 2xx throws. */
  async send<Answer>(key: string, path: string, body?: object, headers = ""): Promise<Answer> {
    const text = body ? JSON.stringify(body) : "";
    const answer = await new Promise<string>((resolve, reject) => {
      this.#waiting = { resolve, reject };
      this.#socket.write(
        `${body ? "POST" : "GET"} ${path} HTTP/1.1\r\nhost: ${this.url.host}\r\nauthorization: Bearer ${key}\r\n` +
          `${headers}content-type: application/json\r\ncontent-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
      );
    });
    return JSON.parse(answer);
  }

  close(): void {
    this.#socket.destroy();
  }

  #take(chunk: Buffer): void {
    this.#received = Buffer.concat([this.#received, chunk]);
    const start = this.#received.indexOf("\r\n\r\n") + 4;
    if (start < 4) return;
    const head = this.#received.toString("latin1", 0, start);
    const length = Number(/content-length: (\d+)/i.exec(head)?.[1]);
    if (this.#received.length < start + length) return;

    const body = this.#received.toString("utf8", start);
    this.#received = Buffer.alloc(0);
    if (head.startsWith("HTTP/1.1 2") && length >= 0) this.#waiting?.resolve(body);
    else this.#waiting?.reject(new Error(`${head}${body.slice(0, 300)}`));
  }
}
