import type { Capabilities, Host } from "../host.js";
import { files } from "./files.js";
import { readInput } from "./input.js";
import { sleep } from "./io.js";
import { ancestors, ancestorsAreSlow } from "./processes/index.js";
import { probe, run } from "./programs.js";
import { readLine, terminal } from "./terminal.js";

const OS_NAMES: Partial<Record<NodeJS.Platform, string>> = { darwin: "macos", win32: "windows" };

/** The machine that this process runs on. */
export const machine: Host & Capabilities = {
  get env() {
    return process.env;
  },
  fs: files,
  os: OS_NAMES[process.platform] ?? process.platform,
  ancestors,
  ancestorsAreSlow,
  terminal,
  readInput,
  readLine,
  probe,
  run,
  sleep,
};
