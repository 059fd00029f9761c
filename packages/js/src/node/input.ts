// Reads a file or pipe that the caller named, without ever waiting long.
import { limits } from "../grants.js";
import { fs } from "./builtins.js";
import { cause, isTerminal, readUpTo, withFile } from "./io.js";

const STDIN = 0;

export function readInput(path: string, limit: number): Uint8Array {
  const read = (descriptor: number) => {
    if (isTerminal(descriptor)) throw new Error("it is a terminal");
    // Node makes a pipe or socket non-blocking when it sets up process.stdin, and restores it on exit.
    if (descriptor === STDIN && !fs.fstatSync(STDIN).isFile()) void process.stdin;
    return readUpTo(descriptor, limit, limits.input_wait_ms);
  };
  try {
    return path === "-" ? read(STDIN) : withFile(path, read);
  } catch (error) {
    throw new Error(cause(error), { cause: error });
  }
}
