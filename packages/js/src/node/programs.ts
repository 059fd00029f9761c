// Starts the programs that the component asks for.
import { limits } from "../grants.js";
import type { Probed } from "../host.js";
import { builtin } from "./builtins.js";
import { cause, errorCode } from "./io.js";
import { descendants, listProcesses } from "./processes/powershell.js";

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
  const started = Date.now();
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
  if (ownGroup) kill(-pid);
  // Windows has no process groups, and its list of processes is too slow to read after every command.
  else if (errorCode(error) === "ETIMEDOUT") descendants(listProcesses(), { pid, started }).forEach(kill);
  return { code: status ?? undefined, output: stdout.toString("utf8", 0, outputBytes) };
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
