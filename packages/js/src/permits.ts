// The grants that depend on what the caller asked for.
import { isBatchFile } from "./grants.js";

/** Which session record a call may read. A hook's input may name one anywhere. */
export type Records = "withheld" | "in-usual-place" | "anywhere";

/** What the caller of one export asked for. What is left out is refused. */
export interface Permits {
  /** The files that it named. */
  inputs?: string[];
  /** Whether an input must be a regular file, as when standard input carries a protocol. */
  refusesStreams?: boolean;
  probe?: boolean;
  run?: boolean;
  records: Records;
  markers?: boolean;
  /** The arguments of `pack`, one of which is the skill's folder. */
  skillFolders?: string[];
}

export function records(denied: readonly string[], hasHookInput: boolean): Records {
  if (denied.includes("record") || denied.includes("fs")) return "withheld";
  return hasHookInput ? "anywhere" : "in-usual-place";
}

export function commandPermits(args: string[]): Permits {
  const values = args.filter((arg) => arg.includes("=")).map((arg) => arg.slice(arg.indexOf("=") + 1));
  const isHook = mayBeCommand("hook", args);
  return {
    inputs: [...args, ...values, ...(args.includes("hook") ? ["-"] : [])],
    probe: args.includes("--probe"),
    run: args.includes("--allow-run"),
    records: records(valuesOf("--deny", args), isHook || valuesOf("--context", args).length > 0),
    markers: isHook,
    skillFolders: mayBeCommand("pack", args) ? args : [],
  };
}

/** Whether `name` comes after nothing but flags and what may be their values. */
export function mayBeCommand(name: string, args: string[]): boolean {
  let followsFlag = false;
  for (const arg of args) {
    const isFlag = arg.startsWith("-");
    if (arg === name || !(isFlag || followsFlag)) return arg === name;
    followsFlag = isFlag && !arg.includes("=");
  }
  return false;
}

function valuesOf(flag: string, args: string[]): string[] {
  return args.flatMap((arg, index) => {
    if (arg === flag) return args.slice(index + 1, index + 2);
    return arg.startsWith(`${flag}=`) ? [arg.slice(flag.length + 1)] : [];
  });
}

/** The system would search for a relative name, and hand a batch file to a shell. */
export function mayRun(permits: Permits, program: string, os: string): boolean {
  const isAbsolute = os === "windows" ? /^([a-z]:|[\\/])[\\/]/i.test(program) : program.startsWith("/");
  return permits.run === true && isAbsolute && !isBatchFile(program);
}

export function mayMark(permits: Permits, name: string): boolean {
  return permits.markers === true && /^[\w-]{1,128}$/.test(name);
}

export function mayWrite(permits: Permits, path: string): boolean {
  return (permits.skillFolders ?? []).some((folder) => {
    const below = folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : "";
    return /^(SKILL\.md|scripts\/(?!\.\.?$)[^/\\:]+)$/.test(below);
  });
}
