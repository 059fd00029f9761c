import { limits } from "../../grants.js";
import { builtin } from "../builtins.js";

/** What one of the system's programs prints, or nothing if it cannot start or is too slow. `program` is absolute. */
export function printedBy(program: string, args: string[], env: NodeJS.ProcessEnv): string {
  try {
    const { error, stdout } = builtin("node:child_process").spawnSync(program, args, {
      env,
      stdio: ["ignore", "pipe", "ignore"],
      encoding: "utf8",
      timeout: limits.input_wait_ms,
      killSignal: "SIGKILL",
      maxBuffer: limits.input_bytes,
      windowsHide: true,
    });
    return error ? "" : stdout;
  } catch {
    return ""; // Node's permission model forbids it.
  }
}
