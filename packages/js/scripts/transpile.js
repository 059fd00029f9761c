// Turns the component and the grants into modules that src/ can import, under generated/.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { parse, print, transpile } from "@bytecodealliance/jco";
import { meter } from "./meter.js";

const repository = new URL("../../../", import.meta.url);
const generated = new URL("../generated/", import.meta.url);

/**
 * @param {string} name
 * @param {string | Uint8Array} content
 */
function write(name, content) {
  const path = new URL(name, generated);
  mkdirSync(new URL(".", path), { recursive: true });
  writeFileSync(path, content);
}

const { about: _, ...grants } = JSON.parse(readFileSync(new URL("wit/grants.json", repository), "utf8"));
const component = readFileSync(new URL("host/component/hostsense-extended.wasm", repository));
// jco is pinned to a release whose glue has no bookkeeping for async components, and so is under half the size.
const options = /** @type {const} */ ({ name: "bindings", instantiation: "sync", nodejsCompat: false });
const { files } = await transpile(component, options);

// The command line starts sooner without the glue of the other exports. An empty instance keeps an index.
const otherExports = /^ {2}\(export .*"hostsense:(detect\/api|extended\/mcp)@.*$/gm;
const withoutOthers = (await print(component)).replace(otherExports, "(instance)");
const commandOnly = await transpile(await parse(withoutOthers), options);

rmSync(generated, { recursive: true, force: true });
/** @type {Record<string, string>} */
export const cores = {};
for (const [name, content] of Object.entries(files)) {
  if (!name.endsWith(".wasm")) {
    write(name, content);
    continue;
  }
  // The first core module is the guest. The others only forward calls.
  const core = name === "bindings.core.wasm" ? await meter(content, grants.limits) : content;
  cores[name] = Buffer.from(core).toString("base64");
}
write("command-bindings.js", commandOnly.files["bindings.js"] ?? "");
write("cores.js", `export default ${JSON.stringify(cores)};\n`);
write("cores.d.ts", "declare const cores: Record<string, string>;\nexport default cores;\n");
write("grants.js", `export default ${JSON.stringify(grants)};\n`);
write("grants.d.ts", `declare const grants: ${JSON.stringify(grants)};\nexport default grants;\n`);
