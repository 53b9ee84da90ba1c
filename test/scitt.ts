// A transparency service to test against. It signs with Node's crypto, which the product does not use for COSE.
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { encode, Tagged } from "cborg";
import { inclusionSpans, rootOf } from "@/lib/proof/merkle";
import { listenOnLoopback } from "./loopback";

export const ALGORITHMS = {
  EdDSA: { id: -8, hash: null, generate: () => generateKeyPairSync("ed25519") },
  ES256: { id: -7, hash: "sha256", generate: () => generateKeyPairSync("ec", { namedCurve: "P-256" }) },
  ES384: { id: -35, hash: "sha384", generate: () => generateKeyPairSync("ec", { namedCurve: "P-384" }) },
};
export const ISSUED_AT = "2026-03-01T12:00:00.000Z";

const sha256 = (...parts: Uint8Array[]) => createHash("sha256").update(Buffer.concat(parts)).digest();

export class Log {
  readonly pem: string;
  readonly #algorithm;
  readonly #key;

  constructor(algorithm: keyof typeof ALGORITHMS = "EdDSA") {
    this.#algorithm = ALGORITHMS[algorithm];
    const { publicKey, privateKey } = this.#algorithm.generate();
    this.pem = publicKey.export({ type: "spki", format: "pem" }).toString();
    this.#key = privateKey;
  }

  /** The parts of a sound receipt, for a test to change before it has them signed. */
  draft(statement: Uint8Array, { size = 7, index = 4, digested = true } = {}) {
    const entries = Array.from({ length: size }, (_, i): Uint8Array => Buffer.from(`another entry ${i}`));
    entries[index] = digested ? sha256(statement) : statement;
    const leaves = entries.map((entry) => sha256(Buffer.of(0), entry).toString("hex"));
    const hashOf = (span: readonly number[]) => Buffer.from(rootOf(leaves.slice(...span)), "hex");
    const header = new Map<unknown, unknown>([
      [1, this.#algorithm.id],
      [395, 1],
      [15, new Map([[6, Date.parse(ISSUED_AT) / 1000]])],
    ]);
    const path = inclusionSpans(index, size).map(hashOf);
    return { header, size, index, path, root: hashOf([0, size]), payload: null as unknown, copies: 1 };
  }

  sign({ header, size, index, path, root, payload, copies }: ReturnType<Log["draft"]>): Uint8Array {
    const encoded = encode(header);
    const message = encode(["Signature1", encoded, new Uint8Array(), root]);
    const signature = sign(this.#algorithm.hash, message, { key: this.#key, dsaEncoding: "ieee-p1363" });
    const proofs = new Map([[-1, Array(copies).fill(encode([size, index, path]))]]);
    return encode(new Tagged(18, [encoded, new Map([[396, proofs]]), payload, signature]));
  }

  receiptFor(statement: Uint8Array): Uint8Array {
    return this.sign(this.draft(statement));
  }
}

/** `statement` is the last one that was posted. */
export type Reply = (response: ServerResponse, statement: Uint8Array) => unknown;

export const answer =
  (status: number, headers = {}, body?: Uint8Array | string): Reply =>
  (response) =>
    response.writeHead(status, headers).end(body);

/** Serves on loopback. It gives its `replies` in turn, and sound receipts once they have run out. */
export async function startService() {
  const log = new Log();
  const replies: Reply[] = [];
  const heard: { request: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    heard.push({ request: `${method} ${url}`, headers, body: await buffer(request) });
    const statement = heard.findLast(({ body }) => body.length > 0)?.body ?? Buffer.of();
    const reply = replies.shift() ?? answer(method === "POST" ? 201 : 200, {}, log.receiptFor(statement));
    reply(response, statement);
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url, log, replies, heard, close };
}
