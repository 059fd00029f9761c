// Writes files into someone else's folder, replacing only what an earlier run wrote and nobody has changed since.
import { HostsenseError } from "../error.js";
import { limits } from "../grants.js";
import { builtin, fs } from "../node/builtins.js";
import { files as machineFiles } from "../node/files.js";
import { cause, errorCode } from "../node/io.js";
import { quote } from "./quote.js";

/** What earlier runs wrote, in the format of `sha256sum`. */
const LEDGER = "hostsense.sha256";

export interface File {
  name: string;
  content: Uint8Array;
  executable: boolean;
}

/** Writes nothing unless every file may be written. Returns their paths. */
export function install(folder: string, files: File[]): string[] {
  const { join } = builtin("node:path");
  try {
    const ledger = readLedger(join(folder, LEDGER));
    const ours = files.filter(({ name, content }) => {
      const present = readPresent(join(folder, name));
      if (!present || digest(present) === ledger.get(name)) return true;
      // The same bytes, such as a profile that is kept in this folder, stay their owner's.
      if (digest(present) === digest(content)) return false;
      throw notOurs(join(folder, name));
    });
    for (const { name, content } of ours) ledger.set(name, digest(content));
    const lines = [...ledger].map(([name, sum]) => `${sum}  ${name}\n`);
    const ledgerFile = { name: LEDGER, content: Buffer.from(lines.join("")), executable: false };
    fs.mkdirSync(folder, { recursive: true });
    for (const file of [...ours, ledgerFile]) replace(join(folder, file.name), file);
    return [...files, ledgerFile].map(({ name }) => join(folder, name));
  } catch (error) {
    if (error instanceof HostsenseError) throw error;
    const reason = ["EEXIST", "ENOTDIR"].includes(errorCode(error) ?? "") ? "a file is in the way" : cause(error);
    throw new HostsenseError(
      "input",
      `cannot write to ${quote(folder)}: ${reason}`,
      "name a folder that you may change",
    );
  }
}

function digest(content: Uint8Array): string {
  return builtin("node:crypto").createHash("sha256").update(content).digest("hex");
}

function notOurs(path: string): HostsenseError {
  const message = `${quote(path)} was not written by pack, or has been changed since, so nothing was written`;
  return new HostsenseError("input", message, "move or delete it, then pack again");
}

/** What is at `path` now. Only a regular file can be ours. */
function readPresent(path: string): Uint8Array | undefined {
  const entry = machineFiles.stat(path);
  if (!entry) return undefined;
  if (entry.kind !== "file" && entry.kind !== "executable") throw notOurs(path);
  return machineFiles.readFile(path, limits.input_bytes + 1);
}

function readLedger(path: string): Map<string, string> {
  const lines = new TextDecoder().decode(readPresent(path)).split(/\r?\n/).filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [, sum, name] = /^([0-9a-f]{64}) {2}(.+)$/.exec(line) ?? [];
      if (!sum || !name) throw notOurs(path);
      return [name, sum];
    }),
  );
}

/** By renaming, so that nobody runs half a file. */
function replace(path: string, { content, executable }: File): void {
  const temporary = `${path}.${builtin("node:crypto").randomUUID()}`;
  try {
    fs.writeFileSync(temporary, content, { flag: "wx", mode: executable ? 0o777 : 0o666 });
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
