import { execFile } from "node:child_process";

/** Runs the command line as it is built. */
export function countersign(args: string[], env: object = {}) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const command = ["dist/countersign.js", ...args];
    execFile(process.execPath, command, { env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}
