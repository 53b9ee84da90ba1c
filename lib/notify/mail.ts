import type { SendMailOptions } from "nodemailer";
import type { MailServer } from "./settings";

const TIME_LIMIT_MS = 10_000;

export async function sendMail({ url, from }: MailServer, message: SendMailOptions): Promise<void> {
  const { createTransport } = await import("nodemailer");
  const limits = {
    connectionTimeout: TIME_LIMIT_MS,
    greetingTimeout: TIME_LIMIT_MS,
    socketTimeout: TIME_LIMIT_MS,
  };
  await createTransport({ url, ...limits }).sendMail({ from, ...message });
}
