// Checks options for callers without a type checker: a misspelt `snapshot` must not mean "read this machine".
import { HostsenseError } from "./error.js";
import type { CheckOptions, Options, SpawnOptions } from "./options.js";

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
  context: object,
  tools: list,
  skills: list,
  deny: list,
  explain: flag,
  host: object,
};
const check: Record<keyof CheckOptions, Rule> = {
  ...common,
  answers: table,
  settings: table,
  task: text,
  prompting: text,
};
const spawn: Record<keyof SpawnOptions, Rule> = { ...common, targetVersion: text, probe: flag };
const calls = { detect: common, plugins: common, check, spawn };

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
