// The rules of wit/grants.json, as questions.
import grants from "../generated/grants.js";

export const limits = grants.limits;
export const exportsVariable = grants.exports_variable;

/** Whether `text` is `pattern`, where `*` stands for any text. Linear, unlike a regular expression. */
function matches(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

// Only ASCII changes case, as in the other hosts.
const lowerCase = (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
const upperCase = (text: string) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

export function isSecret(variable: string): boolean {
  const name = upperCase(variable).replaceAll("-", "_");
  return grants.secret_variables.some((pattern) => matches(pattern, name));
}

/** Whether the first `count` of `parts` end with the first `length` of `pattern`. */
function endsWith(parts: string[], count: number, pattern: string[], length: number): boolean {
  const [part, last] = [parts[count - 1], pattern[length - 1]];
  if (last === undefined) return true;
  if (last === "") return count === 1 && part === "";
  if (last === "**") {
    for (let kept = count; !endsWith(parts, kept, pattern, length - 1); kept--) {
      if (kept === 0 || parts[kept - 1] === "..") return false;
    }
    return true;
  }
  if (part === undefined || part === "..") return false;
  return matches(last, part) && endsWith(parts, count - 1, pattern, length - 1);
}

function anyOf(patterns: readonly string[]): (path: string) => boolean {
  const split = patterns.map((pattern) => pattern.split("/"));
  return (path) => {
    const parts = lowerCase(path).split(/[\\/]/);
    return split.some((pattern) => endsWith(parts, parts.length, pattern, pattern.length));
  };
}

export const isCredential = anyOf(grants.credential_files);
export const isManifest = anyOf(grants.manifests);
export const isKeyFile = anyOf(grants.key_files);
export const isInRecordPlace = anyOf(grants.record_files);
export const isJsonLines = anyOf(["*.jsonl"]);
export const isProgramFile = anyOf(grants.program_files);
export const isBatchFile = anyOf(grants.batch_files);

/** Whether one real path is at or below another. */
export function isWithin(path: string, root: string, os: string): boolean {
  const below = parts(path, os);
  return parts(root, os).every((part, index) => part === below[index]);
}

export function isProbe(args: string[]): boolean {
  return grants.probe_arguments.some((granted) => JSON.stringify(granted) === JSON.stringify(args));
}

function parts(path: string, os: string): string[] {
  return path.split(os === "windows" ? /[\\/]/ : "/").filter(Boolean);
}
