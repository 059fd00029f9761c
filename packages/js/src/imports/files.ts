// Files, behind the grants.
import type * as Fs from "../../generated/interfaces/hostsense-detect-fs.js";
import type * as Contents from "../../generated/interfaces/hostsense-extended-files.js";
import {
  isCredential,
  isInRecordPlace,
  isJsonLines,
  isKeyFile,
  isManifest,
  isProgramFile,
  isWithin,
  limits,
} from "../grants.js";
import type { Files } from "../host.js";
import type { Permits } from "../permits.js";
import { attempt, Refusal } from "./refusal.js";

export type Read = (path: string, limit: number) => Uint8Array;

function look<T>(files: Files | undefined, action: (files: Files) => T): T {
  if (!files) throw new Refusal("denied");
  return attempt(() => action(files), "unreadable");
}

/** The first `limit` bytes of a file, if `isGranted` says so of its real path. */
function readIf(files: Files | undefined, path: string, limit: number, isGranted: (real: string) => boolean) {
  return look(files, (files) => {
    const real = files.realPath(path);
    if (!isGranted(real)) throw new Refusal("not-granted");
    return files.readFile(real, limit).subarray(0, limit);
  });
}

const leadsToCredential = (path: string, real: string) => isCredential(path) || (real !== path && isCredential(real));

export function fs(files: Files | undefined, os: string): typeof Fs & { read: Read } {
  let roots: string[] | undefined;
  const realRoot = (root: string): string[] => {
    try {
      return files ? [files.realPath(root)] : [];
    } catch {
      return []; // A root that is not there grants nothing.
    }
  };
  return {
    cwd: () => files?.cwd(),
    confine(given) {
      roots ??= given.flatMap(realRoot);
    },
    stat: (path) =>
      look(files, (files) => {
        const entry = files.stat(path);
        return entry && (entry.kind === "link" ? { tag: "link", val: entry.target } : { tag: entry.kind });
      }),
    readFolder: (path) =>
      look(files, (files) => files.readFolder(path, limits.folder_entries + 1).slice(0, limits.folder_entries + 1)),
    read: (path, limit) =>
      readIf(files, path, Math.min(limit, limits.file_bytes + 1), (real) => {
        const isInReach = roots?.some((root) => isWithin(real, root, os)) || isManifest(path);
        return isInReach && !leadsToCredential(path, real);
      }),
  };
}

export function files(
  files: Files | undefined,
  os: string,
  permits: Permits,
  released: { read: Read; readInput: Read },
): typeof Contents {
  const content = (val: Uint8Array): Contents.Content => ({ tag: "bytes", val });
  const isExecutable = (real: string) =>
    os === "windows" ? !real.split(/[\\/]/).at(-1)?.includes(".") : files?.stat(real)?.kind === "executable";
  let record: string | undefined;
  const admitRecord = (path: string, real: string, offset: bigint) => {
    const isInReach = record ? real === record : permits.records === "anywhere" || isInRecordPlace(path);
    if (!isInReach || offset > limits.record_bytes || !isJsonLines(real) || leadsToCredential(path, real)) {
      throw new Refusal("not-granted");
    }
    record = real;
  };
  return {
    read: (path, limit) => content(released.read(path, limit)),
    readInput: (path, limit) => content(released.readInput(path, limit)),
    readRecord: (path, offset, limit) =>
      look(files, (files) => {
        if (permits.records === "withheld" || !files.readRecord) throw new Refusal("denied");
        const real = files.realPath(path);
        admitRecord(path, real, offset);
        const size = Math.min(limit, limits.record_chunk_bytes);
        return content(files.readRecord(real, Number(offset), size).subarray(0, size));
      }),
    readKeys(path, limit) {
      const isGranted = (real: string) => isKeyFile(path) && (isKeyFile(real) || !isCredential(real));
      return content(readIf(files, path, Math.min(limit, limits.file_bytes + 1), isGranted));
    },
    readProgram(path, limit) {
      const isGranted = (real: string) => (isExecutable(real) || isProgramFile(path)) && !leadsToCredential(path, real);
      return content(readIf(files, path, Math.min(limit, limits.program_bytes), isGranted));
    },
  };
}
