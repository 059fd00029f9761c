// The entry point with no Node imports: it knows only a call's `snapshot` or `host`.
import { createApi } from "./api.js";

export { HostsenseError } from "./error.js";
export type * from "./types.js";
export const { detect, plugins, check, spawn, ask, recover, vet, record } = createApi({});
