import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs the example, a real Pydantic AI agent on an offline model, and gives what it printed. */
export async function runAgent(url: string, key: string): Promise<string> {
  const env = {
    PATH: process.env.PATH,
    PYDANTIC_AI_NO_VERSION_CHECK: "1",
    COUNTERSIGN_URL: url,
    COUNTERSIGN_API_KEY: key,
  };
  const program = ["clients/python/examples/transfer.py"];
  return (await promisify(execFile)(".venv/bin/python", program, { env, timeout: 60_000 })).stdout;
}
