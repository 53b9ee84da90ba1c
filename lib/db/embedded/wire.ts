// The little of Postgres's wire protocol that it takes to pass messages along.

const CANCEL_REQUEST_CODE = 80877102;
const READY_AND_IDLE = Buffer.from("Z\0\0\0\x05I");

/** Cuts a client's bytes into whole messages: PGlite takes half a message for a lost connection. */
export class MessageSplitter {
  #chunks: Buffer[] = [];
  #buffered = 0;
  #needed = 0;
  /** Every message has a type byte before its length, except the first. */
  #typeBytes = 0;

  push(chunk: Buffer): Buffer[] {
    this.#chunks.push(chunk);
    this.#buffered += chunk.length;
    // Joining on every chunk would be quadratic in the size of a large message.
    if (this.#buffered < this.#needed) return [];

    const messages: Buffer[] = [];
    let rest = Buffer.concat(this.#chunks);
    while (rest.length >= this.#measure(rest)) {
      messages.push(rest.subarray(0, this.#needed));
      rest = rest.subarray(this.#needed);
      this.#typeBytes = 1;
    }
    this.#chunks = [rest];
    this.#buffered = rest.length;
    return messages;
  }

  #measure(bytes: Buffer): number {
    const header = this.#typeBytes + 4;
    this.#needed = bytes.length < header ? header : this.#typeBytes + bytes.readUInt32BE(this.#typeBytes);
    // A length of nought would otherwise be read as empty messages for ever.
    if (this.#needed < header) throw new Error("A message is shorter than its own header.");
    return this.#needed;
  }
}

export function isCancelRequest(firstMessage: Buffer): boolean {
  return firstMessage.length >= 8 && firstMessage.readUInt32BE(4) === CANCEL_REQUEST_CODE;
}

/** Whether this exchange leaves the session outside any transaction, explicit or implicit. */
export function endsIdle(message: Buffer, reply: Buffer): boolean {
  // Only Sync, Query and the startup message are answered with ReadyForQuery. Other replies may end in row data.
  const asksIfReady = "SQ\0".includes(message.toString("latin1", 0, 1));
  return asksIfReady && reply.subarray(-READY_AND_IDLE.length).equals(READY_AND_IDLE);
}
