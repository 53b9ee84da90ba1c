import { expect, test } from "vitest";
import { clientAddress, readNetworks } from "./client-address";

const proxies = readNetworks("10.0.0.0/8, 127.0.0.1,::1");

test("X-Forwarded-For counts for nothing unless a proxy is trusted", () => {
  expect(clientAddress("127.0.0.1", "192.0.2.1", [])).toBe("127.0.0.1");
});

test.each([
  ["a client that comes directly", "192.0.2.9", "192.0.2.1", "192.0.2.9"],
  ["what a client wrote itself", "127.0.0.1", "192.0.2.1, 192.0.2.9", "192.0.2.9"],
  ["two proxies", "::ffff:127.0.0.1", "192.0.2.1, 192.0.2.9, 10.1.1.1", "192.0.2.9"],
  ["a port", "::1", "192.0.2.9:4711", "192.0.2.9"],
  ["nonsense", "127.0.0.1", "192.0.2.1, unknown", "127.0.0.1"],
  ["no header", "127.0.0.1", "", "127.0.0.1"],
  ["IPv6", "127.0.0.1", "[2001:DB8:1:2:3::4]:4711", "2001:db8:1:2::/64"],
])("the client's address, given %s", (_, peer, forwardedFor, address) => {
  expect(clientAddress(peer, forwardedFor, proxies)).toBe(address);
});
