// Bundles everything that runs outside Next into dist/.
import { build } from "esbuild";

await build({
  entryPoints: {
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
