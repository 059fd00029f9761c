// What the package does not export, so that tests can ask the host for things that the component never would.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const modules = [
  "imports/index",
  "permits",
  "node/machine",
  "node/programs",
  "cli/markers",
  "cli/replace",
  "mcp/tools",
];
const namespaces = ["ps", "powershell"].map((name) => `export * as ${name} from "./node/processes/${name}.js";`);
const { outputFiles } = await build({
  stdin: {
    contents: [...modules.map((name) => `export * from "./${name}.js";`), ...namespaces].join("\n"),
    resolveDir: fileURLToPath(new URL("../../src", import.meta.url)),
  },
  bundle: true,
  format: "esm",
  platform: "node",
  write: false,
});

export const { imports, commandPermits, machine, probe, start, mark, isMarked, replace, callPermits, ps, powershell } =
  await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
