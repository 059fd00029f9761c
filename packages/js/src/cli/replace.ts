import { builtin, fs } from "../node/builtins.js";
import { cause, errorCode } from "../node/io.js";

/** Writes a file by renaming, so that nobody runs half of it. Throws an error whose message is the cause. */
export function replace(path: string, bytes: Uint8Array, executable: boolean): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    fs.mkdirSync(builtin("node:path").dirname(path), { recursive: true });
    fs.writeFileSync(draft, bytes, { flag: "wx", mode: executable ? 0o777 : 0o666 });
    fs.renameSync(draft, path);
  } catch (error) {
    if (["EEXIST", "ENOTDIR"].includes(errorCode(error) ?? "")) throw new Error("a file is in the way");
    if (fs.existsSync(draft)) fs.unlinkSync(draft);
    throw new Error(cause(error), { cause: error });
  }
}
