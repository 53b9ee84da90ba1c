import { protocol } from "@electric-sql/pglite";
import fc from "fast-check";
import { expect, test } from "vitest";
import { endsIdle, MessageSplitter } from "./wire";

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
