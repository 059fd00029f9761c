// Runs the component: compiled once, with a fresh instance for each call.
import { type ImportObject, instantiate, type Root } from "../generated/bindings.js";
import type * as Reports from "../generated/interfaces/hostsense-detect-reports.js";
import { coreBytes } from "./cores.js";
import { HostsenseError } from "./error.js";
import type { Capabilities } from "./host.js";
import { imports } from "./imports/index.js";
import type { Permits } from "./permits.js";

const compiled = new Map<string, WebAssembly.Module>();

function coreModule(name: string): WebAssembly.Module {
  const module = compiled.get(name) ?? new WebAssembly.Module(coreBytes(name));
  compiled.set(name, module);
  return module;
}

function start(host: Capabilities, permits: Permits): Root {
  try {
    // jco's types put a version in each import's name, and its code does not.
    return instantiate(coreModule, imports(host, permits) as unknown as ImportObject);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    const hint = "under a limit on address space (ulimit -v), set NODE_OPTIONS=--disable-wasm-trap-handler";
    throw new HostsenseError("sandbox", `the sandbox cannot start: ${cause.message}`, hint, { cause });
  }
}

/** Makes one call, and turns the component's errors and traps into a `HostsenseError`. */
export function call<T>(host: Capabilities, permits: Permits, action: (exports: Root) => T): T {
  const exports = start(host, permits);
  try {
    return action(exports);
  } catch (cause) {
    if (cause instanceof Error && "payload" in cause) {
      const { kind, message, hint } = cause.payload as Reports.Error;
      throw new HostsenseError(kind, message, hint);
    }
    // A full stack is a RangeError.
    if (cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError) {
      const hint = "if the input is of ordinary size, report this as a bug";
      throw new HostsenseError("sandbox", `the sandbox stopped the call: ${cause.message}`, hint, { cause });
    }
    throw cause;
  }
}
