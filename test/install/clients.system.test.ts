// Both clients, installed outside the checkout from a package file and from a git URL.
import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { transformSync } from "esbuild";
import { beforeAll, expect, test, vi } from "vitest";
import { decideNext, withWorkspaces } from "@/clients/typescript/test/workspace";
import { scratchFolders } from "@/test/scratch";
import { git, npmInstall, repositoryIn, run } from "./sources";

const PYTHON = path.resolve(".venv/bin/python");

vi.setConfig({ testTimeout: 180_000 });
const newFolder = scratchFolders();
const here = withWorkspaces();
let clone: string;
let url: string;
let declarations: string;

beforeAll(async () => {
  clone = newFolder();
  url = await repositoryIn(clone);
  declarations = newFolder();
  await run(".", [
    "npx",
    "tsc",
    "--project",
    "clients/typescript",
    "--emitDeclarationOnly",
    "--outDir",
    declarations,
  ]);
});

async function expectRunOnceApproved(project: string, command: string[]) {
  const settings = { PYDANTIC_AI_NO_VERSION_CHECK: "1" };
  const [output] = await Promise.all([
    run(project, command, settings),
    decideNext(here, { decision: "approve" }),
  ]);
  expect(output).toContain("transfer ran: amount=100 to=acct-7");
}

const TYPESCRIPT = {
  "a tarball": async (project) =>
    path.join(project, await run(project, ["npm", "pack", "--silent", `${clone}/clients/typescript`])),
  async "a git URL"() {
    await git(
      clone,
      "branch",
      "typescript-client",
      await git(clone, "commit-tree", "-m", "Client", "HEAD:clients/typescript"),
    );
    return `${url}#typescript-client`;
  },
};

test.each(Object.keys(TYPESCRIPT))("the TypeScript client installs from %s", async (way) => {
  const project = newFolder();
  await npmInstall(project, await TYPESCRIPT[way](project));
  const example = await readFile("clients/typescript/examples/gate.ts", "utf8");
  await writeFile(path.join(project, "gate.js"), transformSync(example, { loader: "ts" }).code);
  await expectRunOnceApproved(project, ["node", "gate.js"]);

  // It was built without the frameworks, and must have the types that a build with them has.
  await run(project, ["diff", "--exclude=*.js", declarations, "node_modules/countersign-client/dist"]);
});

const pip = (project, ...args) =>
  run(project, [PYTHON, "-m", "pip", "--disable-pip-version-check", ...args, "--no-deps"]);
const PYTHON_SOURCES = {
  async "a wheel"(project) {
    await pip(project, "wheel", "--no-build-isolation", `${clone}/clients/python`);
    return (await readdir(project))[0];
  },
  "a git URL": () => `${url}#subdirectory=clients/python`,
};

test.each(Object.keys(PYTHON_SOURCES))("the Python client installs from %s", async (way) => {
  const project = newFolder();
  // Beside the script it comes before the checkout's copy. Its dependencies are the pinned ones of the tests.
  await pip(project, "install", "--target=.", await PYTHON_SOURCES[way](project));
  await cp("clients/python/examples/transfer.py", path.join(project, "transfer.py"));
  const origin = await run(project, [
    PYTHON,
    "-c",
    "import importlib.util as u; print(u.find_spec('countersign').origin)",
  ]);
  expect(origin).toContain(path.basename(project));
  await expectRunOnceApproved(project, [PYTHON, "transfer.py"]);
});
