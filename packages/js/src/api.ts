// The library's calls, for whichever default capabilities an entry point has.
import type { Request } from "../generated/interfaces/hostsense-detect-api.js";
import { call } from "./component.js";
import { HostsenseError } from "./error.js";
import type { Capabilities } from "./host.js";
import type { CheckOptions, Options, Profile, SpawnOptions } from "./options.js";
import type { Detection, Inventory, LaunchVerdict, Readiness } from "./reports.js";
import { validate } from "./validate.js";

export interface Api {
  /** Which agent runs the caller, where, and how the user can be asked. */
  detect(options?: Options): Detection;
  /** Which plugins and skills the session loads, and why not the others. */
  plugins(options?: Options): Inventory;
  /** The provider, integrations and preflight checks of one product. */
  check(profile: Profile, options?: CheckOptions): Readiness;
  /** Whether launching an agent, such as `claude`, from here will work. Launches nothing. */
  spawn(program: string, options?: SpawnOptions): LaunchVerdict;
}

const NO_PERMITS = { inputs: [], probe: false };

export function createApi(defaults: Capabilities): Api {
  const host = (options: Options) => replace(defaults, options.host ?? {});
  return {
    detect(options = {}) {
      validate("detect", options);
      return JSON.parse(call(host(options), NO_PERMITS, ({ api }) => api.detect(request(options))).json);
    },

    plugins(options = {}) {
      validate("plugins", options);
      return JSON.parse(call(host(options), NO_PERMITS, ({ api }) => api.plugins(request(options))).json);
    },

    check(given, options = {}) {
      if (typeof given !== "string" && typeof given?.source !== "string") {
        throw new HostsenseError("usage", "check needs a profile", "pass a name, a path or { source }");
      }
      validate("check", options);
      const profile = {
        ...(typeof given === "string" ? { name: given } : { name: given.name ?? "profile.toml", source: given.source }),
        settings: Object.entries(options.settings ?? {}),
        task: options.task,
        attributes: [],
      };
      const permits = { inputs: typeof given === "string" ? [given] : [], probe: false };
      return JSON.parse(call(host(options), permits, ({ api }) => api.check(profile, request(options))).json);
    },

    spawn(program, options = {}) {
      if (typeof program !== "string") throw new HostsenseError("usage", "spawn needs a program", "pass its name");
      validate("spawn", options);
      const launch = { program, targetVersion: options.targetVersion, probe: options.probe ?? false, attributes: [] };
      const permits = { inputs: [], probe: launch.probe };
      return JSON.parse(call(host(options), permits, ({ api }) => api.spawn(launch, request(options))).json);
    },
  };
}

/** Takes each capability from `replacements` where it has one, which may be a method of its class. */
function replace(defaults: Capabilities, replacements: Capabilities): Capabilities {
  return {
    env: replacements.env ?? defaults.env,
    fs: replacements.fs ?? defaults.fs,
    os: replacements.os ?? defaults.os,
    ancestors: replacements.ancestors?.bind(replacements) ?? defaults.ancestors,
    terminal: replacements.terminal?.bind(replacements) ?? defaults.terminal,
    readInput: replacements.readInput?.bind(replacements) ?? defaults.readInput,
    readLine: replacements.readLine?.bind(replacements) ?? defaults.readLine,
    probe: replacements.probe?.bind(replacements) ?? defaults.probe,
  };
}

function request(options: CheckOptions): Request {
  const { snapshot, context, tools = context?.tools, skills = context?.skills } = options;
  return {
    snapshot: typeof snapshot === "object" ? JSON.stringify(snapshot) : snapshot,
    context: context || tools || skills ? JSON.stringify({ ...context, tools, skills }) : undefined,
    deny: [...(options.deny ?? [])],
    answers: Object.entries(options.answers ?? {}),
    prompting: options.prompting ?? "return",
    explain: options.explain ?? false,
    attributes: [],
  };
}
