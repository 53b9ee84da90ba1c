import { execFile } from "node:child_process";
import { cp, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";

/** Runs a program as its user would: with nothing of the npm script that runs the tests. */
export async function run(cwd: string, [program, ...args]: string[], settings = {}): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$|GIT_)/.test(name));
  const env = { ...Object.fromEntries(inherited), npm_config_prefer_offline: "true", ...settings };
  return (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();
}

export const git = (repository: string, ...args: string[]) =>
  run(repository, [
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.org",
    "-c",
    "commit.gpgsign=false",
    ...args,
  ]);

/** Commits the working tree to a new repository, so that what is tested need not be committed here. */
export async function repositoryIn(folder: string): Promise<string> {
  const list = async (...options: string[]) => (await git(".", "ls-files", "-z", ...options)).split("\0");
  const deleted = new Set(await list("--deleted"));
  for (const file of await list("--cached", "--others", "--exclude-standard")) {
    if (!deleted.has(file)) await cp(file, path.join(folder, file));
  }
  await git(folder, "init");
  await git(folder, "add", "--all");
  await git(folder, "commit", "--no-verify", "--message=Sources");
  return `git+file://${folder}`;
}

export async function npmInstall(project: string, ...args: string[]): Promise<void> {
  await writeFile(path.join(project, "package.json"), '{"type": "module"}');
  await run(project, ["npm", "install", ...args]);
}
