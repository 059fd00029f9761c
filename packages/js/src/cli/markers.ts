// Empty files in the user's cache folder, by which a hook knows what it has said.
import { limits } from "../grants.js";
import { builtin, fs } from "../node/builtins.js";
import { errorCode } from "../node/io.js";

const KEEP_MS = limits.marker_days * 24 * 60 * 60 * 1000;

/** Every host uses the same folder, so that plugins that ship different ones still agree. */
function markerFolder(): string | undefined {
  const { isAbsolute, join } = builtin("node:path");
  const named = (variable: string) => (isAbsolute(process.env[variable] ?? "") ? process.env[variable] : undefined);
  const home = named("HOME");
  const inHome =
    home && fs.existsSync(home) ? join(home, process.platform === "darwin" ? "Library/Caches" : ".cache") : undefined;
  const cache = process.platform === "win32" ? named("LOCALAPPDATA") : (named("XDG_CACHE_HOME") ?? inHome);
  return cache && join(cache, "hostsense/markers");
}

export function mark(name: string): boolean | undefined {
  const folder = markerFolder();
  if (!folder) return undefined;
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(`${folder}/${name}`, "", { flag: "wx" });
  } catch (error) {
    return errorCode(error) === "EEXIST" && isMarked(name) ? false : undefined;
  }
  removeOld(folder);
  return true;
}

export function isMarked(name: string): boolean | undefined {
  const folder = markerFolder();
  return folder === undefined ? undefined : fs.existsSync(`${folder}/${name}`);
}

function removeOld(folder: string): void {
  try {
    for (const name of fs.readdirSync(folder)) {
      const { size, mtimeMs } = fs.lstatSync(`${folder}/${name}`);
      if (size === 0 && Date.now() - mtimeMs > KEEP_MS) fs.unlinkSync(`${folder}/${name}`);
    }
  } catch {
    // Another hook may be clearing up too, and what is left goes next time.
  }
}
