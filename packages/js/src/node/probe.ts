// The only place that starts a program.
import { limits } from "../grants.js";
import type { Probed } from "../host.js";
import { builtin } from "./builtins.js";
import { cause } from "./io.js";

const OUTPUT_BYTES = 4096;

export function probe(program: string, args: string[], timeout: number = limits.probe_ms): Probed {
  const ownGroup = process.platform !== "win32";
  const { pid, status, stdout, error } = builtin("node:child_process").spawnSync(program, args, {
    ...{ detached: ownGroup }, // spawnSync takes this option, though its types leave it out.
    stdio: ["ignore", "pipe", "ignore"],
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
  return { code: status ?? undefined, output: stdout.toString("utf8", 0, OUTPUT_BYTES) };
}
