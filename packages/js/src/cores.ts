import cores from "../generated/cores.js";

/** One of the component's core modules. The command line is built with cli/cores.ts in place of this. */
export function coreBytes(name: string): Uint8Array<ArrayBuffer> {
  const base64 = cores[name] as string;
  if (globalThis.Buffer) return globalThis.Buffer.from(base64, "base64");
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}
