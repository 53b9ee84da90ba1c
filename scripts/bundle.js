// Bundles everything that runs outside Next into dist/.
import { build } from "esbuild";

await build({
  entryPoints: {
    countersign: "lib/cli/main.ts",
    "embedded-postgres": "lib/db/embedded/main.ts",
  },
  outdir: "dist",
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  sourcemap: true,
});
