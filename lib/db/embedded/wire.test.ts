import { protocol } from "@electric-sql/pglite";
import fc from "fast-check";
import { expect, test } from "vitest";
import { damagedBytes, fuzz } from "@/test/fuzz";
import { endsIdle, isCancelRequest, MessageSplitter } from "./wire";

const { startup, query, sync, execute } = protocol.serialize;

test("the same messages come out wherever the bytes are cut", () => {
  fc.assert(
    fc.property(fc.array(fc.string()), fc.array(fc.integer({ min: 1, max: 40 })), (texts, sizes) => {
      const sent = [startup({ user: "postgres" }), ...texts.map(query), sync()].map((m) => Buffer.from(m));
      const splitter = new MessageSplitter();
      const received: Buffer[] = [];
      let rest = Buffer.concat(sent);
      for (const size of [...sizes, rest.length]) {
        received.push(...splitter.push(rest.subarray(0, size)));
        rest = rest.subarray(size);
      }
      expect(received).toEqual(sent);
    }),
  );
});

test("only a real ReadyForQuery outside a transaction counts as idle", () => {
  const ready = (status: string) => Buffer.from(`Z\0\0\0\x05${status}`);
  expect(endsIdle(Buffer.from(sync()), ready("I"))).toBe(true);
  expect(endsIdle(Buffer.from(sync()), ready("T"))).toBe(false);
  expect(endsIdle(Buffer.from(sync()), ready("E"))).toBe(false);
  expect(endsIdle(Buffer.from(execute()), ready("I"))).toBe(false);
});

const conversation = Buffer.concat([startup({ user: "postgres" }), query("select 1"), sync()]);
const lengths = [0, 3, 4, 7, 2 ** 32 - 1].map((length) =>
  Buffer.from(length.toString(16).padStart(8, "0"), "hex"),
);

fuzz(
  "damaged bytes are cut into messages of their declared lengths, or refused",
  damagedBytes(fc.constant(conversation), lengths),
  (bytes) => {
    let messages: Buffer[];
    try {
      messages = new MessageSplitter().push(bytes);
    } catch (error) {
      return expect(error.message).toBe("A message is shorter than its own header.");
    }
    const whole = Buffer.concat(messages);
    expect(whole).toEqual(bytes.subarray(0, whole.length));
    for (const message of messages.slice(1)) expect(message.readUInt32BE(1)).toBe(message.length - 1);
    if (messages[0]) expect(isCancelRequest(messages[0])).toBe(false);
  },
  3000,
);
