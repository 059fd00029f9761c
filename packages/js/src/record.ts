// The library's `record`. It has no typed export, so the request goes to the component as a command line.
import type { Request } from "../generated/interfaces/hostsense-detect-api.js";
import { call } from "./component.js";
import { HostsenseError } from "./error.js";
import type { Capabilities } from "./host.js";
import type { Snapshot } from "./options.js";
import { commandPermits } from "./permits.js";

export function record(host: Capabilities, args: readonly string[], request: Request): Snapshot {
  const { flags, files } = asFlags(request);
  const line = ["record", "--json", ...flags, ...args];
  // Standard input is the embedder's, and may be a protocol.
  const permits = { ...commandPermits(line), refusesStreams: true };
  const readInput = (path: string, limit: number) => {
    if (files.has(path)) return new TextEncoder().encode(files.get(path));
    if (!host.readInput) throw new Error("this host reads no files");
    return host.readInput(path, limit);
  };
  const { stdout, code } = call({ ...host, readInput }, permits, ({ command }) => command.run(line, false));
  if (!stdout.startsWith("{")) throw new HostsenseError("usage", "help and the version cannot be recorded");
  const printed = JSON.parse(stdout);
  if (code !== 0) throw new HostsenseError(printed.error.kind, printed.error.message, printed.error.hint);
  return printed;
}

/** A flag takes a file, so the text of a snapshot or context gets a name to be read by. */
function asFlags({ snapshot, context, deny, explain, attributes }: Request) {
  const flags = [...deny.map((what) => `--deny=${what}`), ...attributes.map(([name, value]) => `--${name}=${value}`)];
  if (explain) flags.push("--explain");
  const files = new Map<string, string>();
  for (const [flag, text] of Object.entries({ snapshot, context })) {
    if (text === undefined) continue;
    files.set(`<${flag}>`, text);
    flags.push(`--${flag}=<${flag}>`);
  }
  return { flags, files };
}
