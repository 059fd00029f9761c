// The only place that starts a program.
import { limits } from "../grants.js";
import type { Probed } from "../host.js";
import { builtin } from "./builtins.js";
import { cause } from "./io.js";

export function probe(program: string, args: string[]): Probed {
  return start(program, args, { timeout: limits.probe_ms, outputBytes: limits.probe_output_bytes });
}

export function run(program: string, args: string[], cwd: string): Probed {
  return start(program, args, { timeout: limits.run_ms, outputBytes: limits.run_output_bytes, cwd });
}

interface Bounds {
  timeout: number;
  outputBytes: number;
  cwd?: string;
}

/** Gives the program no input, and ends it and its children after `timeout`. */
export function start(program: string, args: string[], { timeout, outputBytes, cwd }: Bounds): Probed {
  const ownGroup = process.platform !== "win32";
  const { pid, status, stdout, error } = builtin("node:child_process").spawnSync(program, args, {
    ...{ detached: ownGroup }, // spawnSync takes this option, though its types leave it out.
    stdio: ["ignore", "pipe", "ignore"],
    cwd,
    timeout,
    killSignal: "SIGKILL",
    maxBuffer: limits.input_bytes,
    windowsHide: true,
  });
  if (!pid) throw new Error(cause(error), { cause: error });
  try {
    if (ownGroup) process.kill(-pid, "SIGKILL");
  } catch {
    // It left no children behind.
  }
  return { code: status ?? undefined, output: stdout.toString("utf8", 0, outputBytes) };
}
