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

export function isCredential(path: string): boolean {
  const text = lowerCase(path).replaceAll("\\", "/");
  return grants.credential_files.some((pattern) => matches(pattern, text));
}

export function isManifest(path: string, os: string): boolean {
  const name = lowerCase(parts(path, os).at(-1) ?? "");
  return grants.manifests.some((manifest) => manifest === name);
}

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
