// Checks options for callers without a type checker: a misspelt `snapshot` must not mean "read this machine".
import { HostsenseError } from "./error.js";
import type {
  AskOptions,
  CheckOptions,
  Options,
  QuestionOptions,
  RecoverOptions,
  SpawnOptions,
  VetOptions,
} from "./options.js";

type Rule = [expected: string, test: (value: unknown) => boolean];

const isText = (value: unknown) => typeof value === "string";
const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const text: Rule = ["a string", isText];
const flag: Rule = ["true or false", (value) => typeof value === "boolean"];
const object: Rule = ["an object", isObject];
const list: Rule = ["an array of strings", (value) => Array.isArray(value) && value.every(isText)];
const table: Rule = ["an object of strings", (value) => isObject(value) && Object.values(value).every(isText)];

const common: Record<keyof Options, Rule> = {
  snapshot: ["an object or JSON text", (value) => isText(value) || isObject(value)],
  as: text,
  context: object,
  tools: list,
  skills: list,
  deny: list,
  explain: flag,
  host: object,
};
const question: Record<keyof QuestionOptions, Rule> = { ...common, answers: table, prompting: text };
const check: Record<keyof CheckOptions, Rule> = { ...question, settings: table, task: text, allowRun: flag };
const spawn: Record<keyof SpawnOptions, Rule> = { ...common, targetVersion: text, probe: flag };
const ask: Record<keyof AskOptions, Rule> = { ...question, id: text, default: text };
const recover: Record<keyof RecoverOptions, Rule> = {
  ...question,
  suggestion: text,
  previousFixes: list,
  default: text,
};
const vet: Record<keyof VetOptions, Rule> = {
  ...common,
  against: text,
  format: text,
  validator: ["a function", (value) => typeof value === "function"],
};
const calls = { detect: common, plugins: common, check, spawn, ask, recover, vet, record: common };

/** `values` holds a call's arguments by the names that an error gives them. */
export function requireText(call: keyof typeof calls, values: Record<string, unknown>): void {
  const wrong = Object.keys(values).find((name) => !isText(values[name]));
  if (wrong) throw new HostsenseError("usage", `${call} needs a string as ${wrong}`);
}

export function validate(call: keyof typeof calls, options: unknown): void {
  const rules = new Map(Object.entries(calls[call]));
  const hint = `the options of ${call} are ${[...rules.keys()].join(", ")}`;
  if (!isObject(options)) throw new HostsenseError("usage", "options must be an object", hint);
  for (const [name, value] of Object.entries(options)) {
    const rule = rules.get(name);
    if (!rule) throw new HostsenseError("usage", `unknown option ${JSON.stringify(name)}`, hint);
    const [expected, test] = rule;
    if (value !== undefined && !test(value)) throw new HostsenseError("usage", `${name} must be ${expected}`);
  }
}
