import { Countersign, DeniedError, gate } from "countersign-client";
import { z } from "zod";

const payment = z.object({ amount: z.number(), to: z.string() });

const transfer = gate(
  new Countersign(),
  { tool: "transfer", parameters: z.toJSONSchema(payment) },
  async ({ amount, to }: z.output<typeof payment>) => console.log(`transfer ran: amount=${amount} to=${to}`),
);

try {
  await transfer({ amount: 100, to: "acct-7" }, { reason: "Invoice 4411" });
} catch (error) {
  if (!(error instanceof DeniedError)) throw error;
  console.log(error.message);
}
