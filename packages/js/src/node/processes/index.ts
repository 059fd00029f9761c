// This process's ancestors. Outside Linux, Node can learn them only by starting one of the system's programs.
import type { Ancestor } from "../../host.js";
import * as powershell from "./powershell.js";
import * as proc from "./proc.js";
import * as ps from "./ps.js";

export const ancestorsAreSlow = process.platform !== "linux";

let listed: { parent: number; ancestors: Ancestor[] | undefined } | undefined;

/** Parent first. `undefined` when not even the parent can be seen. */
export function ancestors(): Ancestor[] | undefined {
  if (!ancestorsAreSlow) return proc.ancestors();
  // Starting a program is slow, so its answer is kept while the parent lives.
  if (listed?.parent !== process.ppid) listed = { parent: process.ppid, ancestors: list() };
  return listed.ancestors;
}

function list(): Ancestor[] | undefined {
  if (process.platform !== "win32") return ps.ancestors(process.ppid);
  return powershell.ancestors(powershell.listProcesses(), process.pid);
}
