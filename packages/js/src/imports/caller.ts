// What happens only because the caller asked for it.
import type * as Caller from "../../generated/interfaces/hostsense-detect-caller.js";
import type * as Commands from "../../generated/interfaces/hostsense-extended-commands.js";
import type * as Markers from "../../generated/interfaces/hostsense-extended-markers.js";
import type * as Packing from "../../generated/interfaces/hostsense-extended-packing.js";
import { isProbe, limits } from "../grants.js";
import type { Capabilities } from "../host.js";
import { mayMark, mayRun, mayWrite, type Permits } from "../permits.js";
import type { Read } from "./files.js";
import { attempt, Refusal } from "./refusal.js";

/** Whether `path` is standard input, or leads to anything but a file or a folder. */
function isStream({ fs }: Capabilities, path: string): boolean {
  if (path === "-") return true;
  if (!fs?.stat(path)) return false;
  try {
    return fs.stat(fs.realPath(path))?.kind === "special";
  } catch {
    return true; // A link to a pipe has no real path.
  }
}

export function caller(host: Capabilities, permits: Permits): typeof Caller & { readInput: Read } {
  const isReplaceable = (path: string) => mayWrite(permits, path) && !isStream(host, path);
  return {
    readInput: (path, limit) =>
      attempt(() => {
        if (!permits.inputs?.includes(path) && !isReplaceable(path)) throw new Refusal("not granted");
        if (permits.refusesStreams && isStream(host, path)) throw new Refusal("it is not a regular file");
        if (!host.readInput) throw new Refusal("this host reads no files");
        const size = Math.min(limit, limits.input_bytes + 1);
        return host.readInput(path, size).subarray(0, size);
      }),
    readLine(text) {
      const reply = host.readLine?.(text) ?? { kind: "closed" };
      return reply.kind === "line" ? { tag: "line", val: reply.text } : { tag: reply.kind };
    },
    probe: (program, args) =>
      attempt(() => {
        if (!permits.probe || !isProbe(args)) throw new Refusal("not granted");
        if (!host.probe) throw new Refusal("this host starts no programs");
        return host.probe(program, args);
      }),
  };
}

export function commands(host: Capabilities, os: string, permits: Permits): typeof Commands {
  return {
    run: ([program = "", ...args], cwd) =>
      attempt(() => {
        if (!mayRun(permits, program, os)) throw new Refusal("not granted");
        if (!host.run) throw new Refusal("this host starts no programs");
        return host.run(program, args, cwd);
      }),
  };
}

export function markers({ markers }: Capabilities, permits: Permits): typeof Markers {
  return {
    mark: (name) => (mayMark(permits, name) ? markers?.mark(name) : undefined),
    isMarked: (name) => (mayMark(permits, name) ? markers?.isMarked(name) : undefined),
  };
}

export function packing({ packing }: Capabilities, permits: Permits): typeof Packing {
  return {
    ownProgram: () => (permits.skillFolders?.length ? packing?.ownProgram() : undefined),
    writeFile: (path, bytes, executable) =>
      attempt(() => {
        if (!packing || !mayWrite(permits, path)) throw new Refusal("not granted");
        packing.writeFile(path, bytes, executable);
      }),
  };
}
