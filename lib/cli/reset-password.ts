import { parseArgs } from "node:util";
import { createResetLink, resettingToken } from "@/lib/access/reset-password";
import { readSettings } from "@/lib/server/settings";
import { runErrand } from "./errand";

export async function resetPasswordCommand(args: string[]): Promise<number> {
  const [email, ...extra] = parseArgs({ args, allowPositionals: true }).positionals;
  if (!email || extra.length > 0) {
    console.error("Usage: countersign reset-password EMAIL");
    return 2;
  }
  const { reset_url } = await runErrand(readSettings(process.env), {
    operation: createResetLink,
    input: { email },
    path: "/api/reset-links",
    token: resettingToken,
  });
  console.log(
    `Give this link only to the owner of that address. It works once, for an hour:\n\n  ${reset_url}`,
  );
  return 0;
}
