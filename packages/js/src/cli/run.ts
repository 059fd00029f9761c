import type { Outcome } from "../../generated/interfaces/hostsense-detect-command.js";
import { call } from "../component.js";
import type { Capabilities } from "../host.js";
import { commandPermits } from "../permits.js";

/** Has the component run a command line. `styled` says that standard output is a terminal. */
export function run(host: Capabilities, args: string[], styled: boolean): Outcome {
  return call(host, commandPermits(args), ({ command }) => command.run(args, styled));
}
