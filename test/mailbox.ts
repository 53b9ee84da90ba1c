import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { listenOnLoopback } from "./loopback";

/** A mail server on loopback that keeps what it is sent. */
export async function openMailbox() {
  const messages: { to: string; raw: string; link: string | undefined }[] = [];
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    async onData(stream, { envelope }, done) {
      const raw = await text(stream);
      const link = raw.replaceAll("=\r\n", "").match(/https?:\S+/)?.[0];
      messages.push({ to: envelope.rcptTo[0].address, raw, link });
      done();
    },
  });
  const port = await listenOnLoopback(server.server);
  const smtp = { url: `smtp://127.0.0.1:${port}`, from: "countersign@example.org" };
  return { messages, smtp, close: () => server.close() };
}
