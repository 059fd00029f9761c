import cores from "../generated/cores.js";

/** One of the component's core modules. The command line is built with cli/cores.ts in place of this. */
export function coreBytes(name: string): Uint8Array<ArrayBuffer> {
  const base64 = cores[name] as string;
  if (globalThis.Buffer) return globalThis.Buffer.from(base64, "base64");
  // Uint8Array.from would go through an iterator, which is many times slower.
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
