import { execFileSync } from "node:child_process";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import { pipeline } from "node:stream";
import { listenOnLoopback } from "@/test/loopback";

const SELF_SIGNED =
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -";

/** Ends TLS and appends to X-Forwarded-For. It is as unhelpful as proxies come: it passes on no host or scheme. */
export async function startTlsProxy(upstream: () => string) {
  const pem = execFileSync("openssl", SELF_SIGNED.split(" "), { stdio: "pipe" });
  const server = createServer({ key: pem, cert: pem }, (request, response) => {
    const { host, "x-forwarded-for": claimed, ...headers } = request.headers;
    headers["x-forwarded-for"] = [claimed ?? [], proxy.client].flat().join(", ");
    const onward = forward(upstream() + request.url, { method: request.method, headers }, (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {});
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  const port = await listenOnLoopback(server);

  const proxy = {
    // Not 127.0.0.1, so that the provider is another site, as it is in life.
    url: `https://localhost:${port}`,
    /** The address that it says its callers have, since they all come from loopback. */
    client: "192.0.2.1",
    close: () => server.close().closeAllConnections(),
  };
  return proxy;
}
