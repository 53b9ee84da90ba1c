import { execFile } from "node:child_process";

/** Runs the built command line, with no settings but these. */
export function countersign(args: string[], env: object = {}) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const command = ["dist/countersign.js", ...args];
    execFile(
      process.execPath,
      command,
      { env: { PATH: process.env.PATH, ...env } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}
