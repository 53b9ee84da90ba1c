import { afterEach, expect, test, vi } from "vitest";
import { Countersign } from "../src/index.js";

afterEach(() => void vi.unstubAllEnvs());

// Nothing is sent: a client only reads its settings when it is made.
const making = (url, settings?) => () => new Countersign({ url, apiKey: "k", ...settings });

test.each(["example.org", "192.0.2.1", "localhost.example.org", "127.0.0.1.example.org"])(
  "plain http to %s needs consent",
  (host) => {
    vi.stubEnv("COUNTERSIGN_ALLOW_INSECURE_HTTP", "0");
    expect(making(`http://${host}`)).toThrow("COUNTERSIGN_ALLOW_INSECURE_HTTP");
    expect(making(`https://${host}`)).not.toThrow();
    expect(making(`http://${host}`, { allowInsecureHttp: true })).not.toThrow();
    vi.stubEnv("COUNTERSIGN_ALLOW_INSECURE_HTTP", " True ");
    expect(making(`http://${host}`)).not.toThrow();
    expect(making(`http://${host}`, { allowInsecureHttp: false })).toThrow("plain http");
  },
);

test.each(["LocalHost", "127.0.0.2", "[::1]"])("plain http to %s does not", (host) => {
  expect(making(`http://${host}:3000`)).not.toThrow();
});
