/**
 * The build ends the command line's file with this function. It holds only a comment line for each core module,
 * because the engine skips a comment several times faster than it scans a string.
 */
declare function embeddedCores(): void;

/** Node copies the text that it decodes, and a small copy touches no fresh memory. A multiple of four. */
const PIECE = 32768;

export function coreBytes(name: string): Uint8Array<ArrayBuffer> {
  const [source, label] = [embeddedCores.toString(), `\n// ${name} `];
  const found = source.indexOf(label);
  if (found < 0) throw new Error("hostsense.mjs has lost the comments at its end; pack or install it again");
  const base64 = source.slice(found + label.length, source.indexOf("\n", found + 1));
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(base64, "base64"));
  let filled = 0;
  for (let at = 0; at < base64.length; at += PIECE)
    filled += bytes.write(base64.slice(at, at + PIECE), filled, "base64");
  return bytes.subarray(0, filled);
}
