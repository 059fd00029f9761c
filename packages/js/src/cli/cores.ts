// The command line's file ends with a comment line for each core module, because the engine skips a comment several
// times faster than it scans a string.
import { fs } from "../node/builtins.js";

/** The file that is running. */
export const program = fs.readFileSync(new URL(import.meta.url));

export function coreBytes(name: string): Uint8Array<ArrayBuffer> {
  const label = `\n// ${name} `;
  const found = program.lastIndexOf(label);
  if (found < 0) throw new Error("hostsense.mjs has lost the comments at its end; pack or install it again");
  const start = found + label.length;
  return Buffer.from(program.toString("latin1", start, program.indexOf("\n", start)), "base64");
}
