import { createServer, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { listenOnLoopback } from "./loopback";

/** A receiver of webhooks on loopback, which keeps what it hears. It answers with `status`, or never if that is 0. */
export async function openReceiver(status = 204) {
  const server = createServer(async (request, response) => {
    receiver.heard.push({ headers: request.headers, body: await text(request) });
    if (receiver.status) response.writeHead(receiver.status, { location: "/elsewhere" }).end();
  });
  const receiver = {
    url: `http://127.0.0.1:${await listenOnLoopback(server)}/hook/a-secret-path`,
    heard: [] as { headers: IncomingHttpHeaders; body: string }[],
    status,
    close: (): void => server.close().closeAllConnections(),
  };
  return receiver;
}
