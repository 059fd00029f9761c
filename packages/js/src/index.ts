// The entry point for Node: this machine, unless a call says otherwise.
import { createApi } from "./api.js";
import { machine } from "./node/machine.js";

export { HostsenseError } from "./error.js";
export type * from "./types.js";
export const { detect, plugins, check, spawn, ask, recover, vet, record } = createApi(machine);
