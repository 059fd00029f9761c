// The component's imports: a host's facts, behind the grants and limits. See wit/capabilities.wit.
import type * as Caller from "../generated/interfaces/hostsense-detect-caller.js";
import type * as Env from "../generated/interfaces/hostsense-detect-env.js";
import type * as Fs from "../generated/interfaces/hostsense-detect-fs.js";
import type * as Session from "../generated/interfaces/hostsense-detect-session.js";
import type * as Tools from "../generated/interfaces/hostsense-detect-tools.js";
import { isCredential, isManifest, isProbe, isSecret, isWithin, limits } from "./grants.js";
import type { Capabilities, Files } from "./host.js";

/** What the caller of one export asked for. */
export interface Permits {
  /** The files that it named. */
  inputs: string[];
  probe: boolean;
}

export function commandPermits(args: string[]): Permits {
  const values = args.filter((arg) => arg.includes("=")).map((arg) => arg.slice(arg.indexOf("=") + 1));
  return { inputs: [...args, ...values, ...(args.includes("hook") ? ["-"] : [])], probe: args.includes("--probe") };
}

/** The imports for one call. They hold that call's confinement, so they are never reused. */
export function imports(host: Capabilities, permits: Permits) {
  const os = host.os ?? "unknown";
  return {
    "hostsense:detect/env": env(host.env),
    "hostsense:detect/fs": fs(host.fs, os),
    "hostsense:detect/tools": tools,
    "hostsense:detect/session": session(host, os),
    "hostsense:detect/caller": caller(host, permits),
  };
}

/** The error case of a WIT result, in the form that the bindings catch. */
class Refusal extends Error {
  constructor(readonly payload: string) {
    super(payload);
  }
}

/** Runs `action`. Its failure becomes a refusal: `refusal` if given, else the error's message. */
function attempt<T>(action: () => T, refusal?: Fs.Refusal): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(refusal ?? (error instanceof Error ? error.message : String(error)));
  }
}

function env(variables: Capabilities["env"]): typeof Env {
  const lookUp = (name: string) => {
    // The system would cut a name at NUL or read past "=", and so answer for another variable.
    const value = name.includes("\0") || name.includes("=") ? undefined : variables?.[name];
    return typeof value === "string" ? value : undefined;
  };
  return {
    get: (names) =>
      names.map((name) => {
        if (!variables) return { tag: "denied" };
        const val = lookUp(name);
        if (val === undefined) return { tag: "unset" };
        return isSecret(name) ? { tag: "denied" } : { tag: "text", val };
      }),
    isSet: (name) => variables && Boolean(lookUp(name)),
  };
}

function fs(files: Files | undefined, os: string): typeof Fs {
  let roots: string[] | undefined;
  const look = <T>(action: (files: Files) => T): T => {
    if (!files) throw new Refusal("denied");
    return attempt(() => action(files), "unreadable");
  };
  const realRoot = (root: string): string[] => {
    try {
      return files ? [files.realPath(root)] : [];
    } catch {
      return []; // A root that is not there grants nothing.
    }
  };
  return {
    cwd: () => files?.cwd(),
    confine(given) {
      roots ??= given.flatMap(realRoot);
    },
    stat: (path) =>
      look((files) => {
        const entry = files.stat(path);
        return entry && (entry.kind === "link" ? { tag: "link", val: entry.target } : { tag: entry.kind });
      }),
    readFolder: (path) =>
      look((files) => files.readFolder(path, limits.folder_entries + 1).slice(0, limits.folder_entries + 1)),
    read: (path, limit) =>
      look((files) => {
        if (isCredential(path)) throw new Refusal("not-granted");
        const real = files.realPath(path);
        const granted = isManifest(path, os) || roots?.some((root) => isWithin(real, root, os));
        if (!granted || isCredential(real)) throw new Refusal("not-granted");
        const size = Math.min(limit, limits.file_bytes + 1);
        return files.readFile(real, size).subarray(0, size);
      }),
  };
}

// What only the caller knows arrives as the request's context, which also holds beside a snapshot.
const unknown = () => undefined;
const tools: typeof Tools = { toolNames: unknown, skillNames: unknown };

function session(host: Capabilities, os: string): typeof Session {
  return {
    os: () => os,
    ancestors: () =>
      host
        .ancestors?.()
        ?.slice(0, limits.ancestors)
        .map(({ name, argv, cwd }) => ({ name, argv: cutArguments(argv), cwd })),
    terminal: () => host.terminal?.(),
    prompt: unknown,
    mcpClient: unknown,
    hookInput: unknown,
  };
}

function cutArguments(argv: string[]): string[] {
  const kept = [];
  let room: number = limits.argument_bytes;
  for (const argument of argv) {
    if (room <= 0) break;
    const bytes = new Uint8Array(Math.min(room, argument.length * 3));
    const { read, written } = new TextEncoder().encodeInto(argument, bytes);
    kept.push(argument.slice(0, read));
    if (read < argument.length) break;
    room -= written + 1;
  }
  return kept;
}

function caller(host: Capabilities, permits: Permits): typeof Caller {
  return {
    readInput: (path, limit) =>
      attempt(() => {
        if (!permits.inputs.includes(path)) throw new Refusal("not granted");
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
