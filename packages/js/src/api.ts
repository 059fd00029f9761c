// The library's calls, for whichever default capabilities an entry point has.
import type { Root } from "../generated/bindings.js";
import type * as Wit from "../generated/interfaces/hostsense-detect-api.js";
import { call } from "./component.js";
import { HostsenseError } from "./error.js";
import type { Capabilities } from "./host.js";
import type {
  AskOptions,
  CheckOptions,
  ChoiceGiven,
  Options,
  Profile,
  RecoverOptions,
  Snapshot,
  SpawnOptions,
  VetOptions,
} from "./options.js";
import { type Permits, records } from "./permits.js";
import { record } from "./record.js";
import type { Detection, Inventory, LaunchVerdict, Readiness, Response, Vetting } from "./reports.js";
import { requireText, validate } from "./validate.js";

export interface Api {
  /** Which agent runs the caller, where, and how the user can be asked. */
  detect(options?: Options): Detection;
  /** Which plugins and skills the session loads, and why not the others. */
  plugins(options?: Options): Inventory;
  /** The provider, integrations and preflight checks of one product. */
  check(profile: Profile, options?: CheckOptions): Readiness;
  /** Whether launching an agent, such as `claude`, from here will work. Launches nothing. */
  spawn(program: string, options?: SpawnOptions): LaunchVerdict;
  /** Puts a question with two or more choices, or hands it back for the model to ask. */
  ask(text: string, choices: readonly ChoiceGiven[], options?: AskOptions): Response;
  /** Asks how to go on after a failed step. Acting on the answer is the caller's job. */
  recover(step: string, error: string, options?: RecoverOptions): Response;
  /** Checks the result that an integration left at `path`, by the profile's rules. */
  vet(profile: Profile, integration: string, path: string, options?: VetOptions): Vetting;
  /** The snapshot of all that a command line, such as `["check", "waggle"]`, reads. It holds no secrets. */
  record(args: readonly string[], options?: Options): Snapshot;
}

type Export = (api: Root["api"], request: Wit.Request) => { json: string };

export function createApi(defaults: Capabilities): Api {
  function report<Report>(options: CheckOptions, named: Partial<Permits>, send: Export): Report {
    const permits = {
      run: options.allowRun ?? false,
      records: records(options.deny ?? [], options.context?.hook_input !== undefined),
      ...named,
    };
    const host = replace(defaults, options.host ?? {});
    return JSON.parse(call(host, permits, ({ api }) => send(api, request(options))).json);
  }

  return {
    detect(options = {}) {
      validate("detect", options);
      return report(options, {}, (api, request) => api.detect(request));
    },

    plugins(options = {}) {
      validate("plugins", options);
      return report(options, {}, (api, request) => api.plugins(request));
    },

    check(given, options = {}) {
      validate("check", options);
      const chosen = profile("check", given, options);
      return report(options, { inputs: fileOf(given) }, (api, request) => api.check(chosen, request));
    },

    spawn(program, options = {}) {
      if (typeof program !== "string") throw new HostsenseError("usage", "spawn needs a program", "pass its name");
      validate("spawn", options);
      const launch = { program, targetVersion: options.targetVersion, probe: options.probe ?? false, attributes: [] };
      return report(options, { probe: launch.probe }, (api, request) => api.spawn(launch, request));
    },

    ask(text, choices, options = {}) {
      requireText("ask", { text });
      if (!Array.isArray(choices)) throw new HostsenseError("usage", "ask needs an array of choices");
      validate("ask", options);
      const { id = "choice", default: defaultChoice } = options;
      const inquiry = { id, text, choices: choices.map(choice), defaultChoice, attributes: [] };
      return report(options, {}, (api, request) => api.ask(inquiry, request));
    },

    recover(step, error, options = {}) {
      requireText("recover", { step, error });
      validate("recover", options);
      const { suggestion, previousFixes = [], default: defaultChoice } = options;
      const failure = { step, error, suggestion, previousFixes: [...previousFixes], defaultChoice, attributes: [] };
      return report(options, {}, (api, request) => api.recover(failure, request));
    },

    vet(given, integration, path, options = {}) {
      requireText("vet", { integration, path });
      validate("vet", options);
      const { against, format, validator } = options;
      const chosen = profile("vet", given, {});
      const inputs = [...fileOf(given), path, ...(against === undefined ? [] : [against])];
      const submit = (objection?: string) => {
        const submission = { integration, path, against, format, objection, attributes: [] };
        return report<Vetting>(options, { inputs }, (api, request) => api.vet(chosen, submission, request));
      };
      const vetting = submit();
      const objection = vetting.accepted ? validator?.(path) : undefined;
      if (objection === undefined) return vetting;
      requireText("vet", { "its validator's objection": objection });
      return submit(objection);
    },

    record(args, options = {}) {
      if (!Array.isArray(args)) throw new HostsenseError("usage", "record needs an array of arguments");
      for (const arg of args) requireText("record", { "each argument": arg });
      validate("record", options);
      return record(replace(defaults, options.host ?? {}), args, request(options));
    },
  };
}

function profile(call: string, given: Profile, { settings = {}, task }: CheckOptions): Wit.Profile {
  if (typeof given !== "string" && typeof given?.source !== "string") {
    throw new HostsenseError("usage", `${call} needs a profile`, "pass a name, a path or { source }");
  }
  const text =
    typeof given === "string" ? { name: given } : { name: given.name ?? "profile.toml", source: given.source };
  return { ...text, settings: Object.entries(settings), task, attributes: [] };
}

function fileOf(given: Profile): string[] {
  return typeof given === "string" ? [given] : [];
}

function choice(given: ChoiceGiven): Wit.Choice {
  const { id, label = "", description = "" } = typeof given === "string" ? { id: given } : { ...given };
  requireText("ask", { "each choice's id": id, "each label": label, "each description": description });
  return { id, label, description, attributes: [] };
}

/** Takes each capability from `replacements` where it has one, which may be a method of its class. */
function replace(defaults: Capabilities, replacements: Capabilities): Capabilities {
  return {
    env: replacements.env ?? defaults.env,
    fs: replacements.fs ?? defaults.fs,
    os: replacements.os ?? defaults.os,
    ancestors: replacements.ancestors?.bind(replacements) ?? defaults.ancestors,
    ancestorsAreSlow: !replacements.ancestors && defaults.ancestorsAreSlow,
    terminal: replacements.terminal?.bind(replacements) ?? defaults.terminal,
    readInput: replacements.readInput?.bind(replacements) ?? defaults.readInput,
    readLine: replacements.readLine?.bind(replacements) ?? defaults.readLine,
    probe: replacements.probe?.bind(replacements) ?? defaults.probe,
    run: replacements.run?.bind(replacements) ?? defaults.run,
    sleep: replacements.sleep?.bind(replacements) ?? defaults.sleep,
  };
}

function request(options: CheckOptions): Wit.Request {
  const { snapshot, context, tools = context?.tools, skills = context?.skills } = options;
  const attributes: [string, string][] = [];
  if (options.allowRun) attributes.push(["allow-run", "true"]);
  if (options.as !== undefined) attributes.push(["as", options.as]);
  return {
    snapshot: typeof snapshot === "object" ? JSON.stringify(snapshot) : snapshot,
    context: context || tools || skills ? JSON.stringify({ ...context, tools, skills }) : undefined,
    deny: [...(options.deny ?? [])],
    answers: Object.entries(options.answers ?? {}),
    prompting: options.prompting ?? "return",
    explain: options.explain ?? false,
    attributes,
  };
}
