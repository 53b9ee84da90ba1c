// Builds the verifier that is one HTML file.
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

/** @param {string} target */
export async function bundleVerifier(target) {
  const [script, style] = await Promise.all([inline("lib/offline/page.ts"), inline("lib/offline/page.css")]);
  // With this policy the browser itself sees to it that the page reaches no network.
  const policy = `default-src 'none'; script-src '${hashOf(script)}'; style-src '${hashOf(style)}'`;
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">
    <style>${style}</style>
    <script type="module">${script}</script>`;
  const page = await readFile("lib/offline/page.html", "utf8");
  await writeFile(
    target,
    page.replace("<!-- bundle -->", () => head),
  );
}

/** @param {string} entry */
async function inline(entry) {
  // Not minified, so that an auditor can read what they are asked to trust.
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, format: "esm", write: false });
  return outputFiles.map((file) => file.text).join("");
}

/** @param {string} text */
function hashOf(text) {
  return `sha256-${createHash("sha256").update(text).digest("base64")}`;
}
