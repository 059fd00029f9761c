// Variables, processes and time.
import type * as Env from "../../generated/interfaces/hostsense-detect-env.js";
import type * as Session from "../../generated/interfaces/hostsense-detect-session.js";
import type * as Tools from "../../generated/interfaces/hostsense-detect-tools.js";
import type * as Clock from "../../generated/interfaces/hostsense-extended-clock.js";
import { isSecret, limits } from "../grants.js";
import type { Capabilities } from "../host.js";

export function env(variables: Capabilities["env"]): typeof Env {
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

// What only the caller knows arrives as the request's context, which also holds beside a snapshot.
const unknown = () => undefined;
export const tools: typeof Tools = { toolNames: unknown, skillNames: unknown };

export function session(host: Capabilities, os: string): typeof Session {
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

export function clock(host: Capabilities): typeof Clock {
  let left: number = limits.pause_ms;
  return {
    pause(millis) {
      if (left === 0 || !host.sleep) return false;
      const granted = Math.min(Math.max(millis, 1), left);
      left -= granted;
      host.sleep(granted);
      return true;
    },
  };
}
