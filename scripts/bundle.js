// Bundles everything that runs outside Next into dist/.
import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { bundleVerifier } from "./bundle-verifier.js";

await rm("dist/chunks", { recursive: true, force: true });
await build({
  entryPoints: {
    countersign: "lib/cli/main.ts",
    "embedded-postgres": "lib/db/embedded/main.ts",
    "stretch-worker": "lib/audit/stretch.worker.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  sourcemap: true,
});
await bundleVerifier("dist/countersign-verifier.html");
