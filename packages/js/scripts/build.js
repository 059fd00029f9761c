// Writes dist/: the library, its types, the MCP server, and the rest of the command line in one file.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { bundledLicenses } from "./licenses.js";
import { cores } from "./transpile.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { version, license } = JSON.parse(readFileSync("package.json", "utf8"));
rmSync("dist", { recursive: true, force: true });
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${name}`, name);

/** @type {import("esbuild").BuildOptions} */
const common = { bundle: true, format: "esm", platform: "node", target: "node20", logLevel: "warning" };

const { metafile } = await build({
  ...common,
  entryPoints: { index: "src/index.ts", browser: "src/browser.ts", "hostsense-mcp": "src/mcp/index.ts" },
  define: { VERSION: JSON.stringify(version) },
  outdir: "dist",
  splitting: true,
  chunkNames: "chunk-[hash]",
  metafile: true,
});
writeFileSync("dist/hostsense-mcp.licenses.txt", bundledLicenses(metafile));

/** @type {import("esbuild").Plugin} */
const fastStart = {
  name: "fast-start",
  setup({ onResolve }) {
    onResolve({ filter: /\/bindings\.js$/ }, () => ({ path: resolve("generated/command-bindings.js") }));
    onResolve({ filter: /\/cores\.js$/ }, () => ({ path: resolve("src/cli/cores.ts") }));
  },
};
// The guest's own module is by far the longest. It goes last, so that no search has to pass it.
const coreComments = Object.entries(cores)
  .sort(([, one], [, other]) => one.length - other.length)
  .map(([name, base64]) => `// ${name} ${base64}\n`);

await build({
  ...common,
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/hostsense.mjs",
  plugins: [fastStart],
  minify: true,
  footer: { js: `function embeddedCores() {\n${coreComments.join("")}}` },
  banner: { js: `#!/usr/bin/env node\n// hostsense ${version}, ${license}. Generated: do not edit.` },
});

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
