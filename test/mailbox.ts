import { once } from "node:events";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";

/** A mail server on loopback that keeps what it is sent. */
export async function openMailbox() {
  const messages: { to: string; link: string | undefined }[] = [];
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    async onData(stream, { envelope }, done) {
      const unwrapped = (await text(stream)).replaceAll("=\r\n", "");
      messages.push({ to: envelope.rcptTo[0].address, link: unwrapped.match(/https?:\S+/)?.[0] });
      done();
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const smtp = { url: `smtp://127.0.0.1:${server.server.address().port}`, from: "countersign@example.org" };
  return { messages, smtp, close: () => server.close() };
}
