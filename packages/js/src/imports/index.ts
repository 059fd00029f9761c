// The component's imports: a host's facts, behind the grants and limits. See wit/.
import type { Capabilities } from "../host.js";
import type { Permits } from "../permits.js";
import { caller, commands, markers, packing } from "./caller.js";
import { clock, env, session, tools } from "./facts.js";
import { files, fs } from "./files.js";

/** The imports for one call. They hold that call's confinement and allowances, so they are never reused. */
export function imports(host: Capabilities, permits: Permits) {
  const os = host.os ?? "unknown";
  const released = { fs: fs(host.fs, os), caller: caller(host, permits) };
  return {
    "hostsense:detect/env": env(host.env),
    "hostsense:detect/fs": released.fs,
    "hostsense:detect/tools": tools,
    "hostsense:detect/session": session(host, os),
    "hostsense:detect/caller": released.caller,
    "hostsense:extended/files": files(host.fs, os, permits, { ...released.fs, ...released.caller }),
    "hostsense:extended/clock": clock(host),
    "hostsense:extended/processes": { areSlow: () => host.ancestorsAreSlow ?? false },
    "hostsense:extended/commands": commands(host, os, permits),
    "hostsense:extended/markers": markers(host, permits),
    "hostsense:extended/packing": packing(host, permits),
  };
}
