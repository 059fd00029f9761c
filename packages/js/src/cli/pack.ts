// `hostsense pack`: puts this very file, a launcher and a profile into a skill's scripts folder.
import { HostsenseError } from "../error.js";
import { limits } from "../grants.js";
import { builtin, fs } from "../node/builtins.js";
import { cause } from "../node/io.js";
import { machine } from "../node/machine.js";
import { program } from "./cores.js";
import { type File, install } from "./install.js";
import launcher from "./launcher.sh";
import { quote } from "./quote.js";
import { run } from "./run.js";

interface Packed {
  report: { files: string[]; warnings: { message: string }[] };
  text: string;
}

export function pack(skill: string, profilePath: string | undefined): Packed {
  const { join } = builtin("node:path");
  if (!skill) throw new HostsenseError("usage", "the skill's folder is empty text", "pass . for the current folder");
  const profile = profilePath === undefined ? undefined : readProfile(profilePath);
  const files: File[] = [
    { name: "hostsense", content: Buffer.from(launcher), executable: true },
    { name: "hostsense.mjs", content: program, executable: false },
    ...(profile ? [profile] : []),
  ];
  const paths = install(join(skill, "scripts"), files);

  const warnings = fs.existsSync(join(skill, "SKILL.md")) ? [] : [`${quote(skill)} has no SKILL.md yet`];
  const command = profile ? `check scripts/${profile.name}` : "detect";
  const lines = [
    ...paths.map((path) => `packed ${quote(path)}`),
    ...warnings.map((warning) => `warning: ${warning}`),
    `From the skill's folder, run: sh scripts/hostsense ${command}`,
  ];
  return {
    report: { files: paths, warnings: warnings.map((message) => ({ message })) },
    text: `${lines.join("\n")}\n`,
  };
}

/** Reads the profile once, and has the component lint those same bytes. */
function readProfile(path: string): File {
  const name = builtin("node:path").basename(path);
  if (!/^[\w.-]+\.toml$/.test(name)) {
    const hint = "name it NAME.toml, with only a-z, digits, dots and dashes; a built-in profile needs no file";
    throw new HostsenseError("usage", `${quote(path)} is not the name of a profile's file`, hint);
  }
  let content: Uint8Array;
  try {
    content = machine.readInput(path, limits.input_bytes + 1);
  } catch (error) {
    throw new HostsenseError(
      "profile",
      `cannot read ${quote(path)}: ${cause(error)}`,
      "check the path after --profile",
    );
  }
  const operand = path.startsWith("-") ? `./${path}` : path;
  const linted = run({ ...machine, readInput: () => content }, ["profile", "lint", operand, "--json"], false);
  if (linted.code !== 0) {
    const report = JSON.parse(linted.stdout);
    const { kind, message, hint } = report.error ?? report.profiles[0].error;
    throw new HostsenseError(kind, message, hint);
  }
  return { name, content, executable: false };
}
