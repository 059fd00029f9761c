// The reports, exactly as `--json` prints them. `null` means unknown.

/** A set of ids that later releases may add to. */
export type Open<Known extends string> = Known | (string & {});

/** What every report has. */
export interface Report {
  schema: 1;
  /** What was skipped or assumed on the way. */
  warnings: { message: string }[];
}

/** An agent that runs the caller. */
export interface Agent {
  /** Such as `claude-code`. An unlisted `AI_AGENT` name is given as it is. */
  id: string;
  name: string;
  version: string | null;
  session_id: string | null;
  /** How it was started, in its own word, such as `sdk-cli`. */
  surface: string | null;
  confidence: Open<"high" | "medium" | "low">;
}

/** One sign, and what it speaks for. Never holds a variable's value. */
export interface Evidence {
  source: Open<"env" | "file" | "tools" | "prompt" | "process" | "mcp" | "hook" | "terminal">;
  /** The variable, path, tool, block, process or client. */
  key: string;
  /** The field of the detection that it bears on. */
  field: string;
  /** The value that it speaks for. */
  supports: string;
  /** Whether it was seen and set aside. */
  overruled: boolean;
  /** Why it was set aside. */
  note: string | null;
}

/** Where the caller runs. */
export interface Detection extends Report {
  /** The innermost agent. */
  agent: Agent | null;
  /** Agent ids, innermost first, one for each nested run. */
  chain: string[];
  /** Whether ancestry proved that order. */
  chain_ordered: boolean;
  environment: Open<"cowork" | "claude-desktop" | "cli">;
  role: Open<"shell" | "hook" | "mcp-server"> | null;
  /** Whether a person is watching. */
  attended: boolean | null;
  ci: boolean | null;
  network: Open<"disabled"> | null;
  /** How to ask the user. */
  ask: Open<"terminal" | "elicitation" | "model" | "none">;
  evidence: Evidence[];
}

/** A plugin, loaded or not. */
export interface Plugin {
  /** `name@marketplace`. */
  id: string;
  name: string;
  version: string | null;
  path: string | null;
  /** Where it comes from, such as `user`, `project` or `inline`. */
  scope: string | null;
  state: Open<"loaded" | "disabled" | "other-project" | "not-installed">;
  /** Why it is in that state. */
  reason: string;
}

/** A skill that the session loads. */
export interface Skill {
  /** `plugin:skill`, or the bare name outside a plugin. */
  id: string;
  name: string;
  /** From its frontmatter: someone else's text. */
  description: string | null;
  version: string | null;
  triggers: string[];
  /** Its SKILL.md, where that is on disk. */
  path: string | null;
}

/** The plugins and skills of a session. */
export interface Inventory extends Report {
  /** Ids of the loaded plugins. */
  loaded: string[];
  plugins: Plugin[];
  skills: Skill[];
}

/** One answer that a question offers. */
export interface Choice {
  /** What the `answers` option takes. */
  id: string;
  label: string;
  description: string;
}

/** A question that is still open. */
export interface Question {
  /** The key in the `answers` option. */
  id: string;
  text: string;
  /** At most four choices to show now. The last may lead to more. */
  options: Choice[];
  /** Every choice. */
  choices: Choice[];
  /** The id of the recommended choice. */
  recommended: string | null;
  /** `options` as the input of an agent's question tool. */
  tool_input: object;
}

/** One preflight check. */
export interface Check {
  id: string;
  name: string;
  severity: Open<"critical" | "warning">;
  /** `null` when it could not be decided. */
  passed: boolean | null;
  /** What was found. */
  detail: string;
  /** What to do, when it did not pass. */
  fix: string | null;
}

/** An optional skill, and what to use without it. */
export interface Integration {
  id: string;
  status: Open<"detected" | "not-found" | "disabled" | "unavailable">;
  version: string | null;
  /** The skill to call, when detected. */
  use: string | null;
  /** What to use otherwise. */
  fallback: string;
  /** The tasks that it serves. Empty for all. */
  serves: string[];
  name: string | null;
  /** From the skill's frontmatter: someone else's text. */
  description: string | null;
  triggers: string[];
  /** Why it has that status. */
  detail: string;
}

/** A profile, checked against the session. */
export interface Readiness extends Report {
  profile: string;
  status: Open<"ready" | "blocked" | "needs-input">;
  ready: boolean;
  critical_failures: number;
  /** The profile's name for the environment. */
  execution_environment: string;
  /** What the profile attaches to that environment. */
  labels: Record<string, string>;
  detection: Detection;
  active_provider: string | null;
  /** Every provider that was found. */
  candidates: string[];
  /** The skill or file to load. */
  load: string | null;
  /** Constants and the provider's settings. A secret appears by variable name only. */
  config: Record<string, unknown>;
  /** Required settings that the caller must look up. */
  missing_config: string[];
  /** Where to look them up. */
  config_lookup: string | null;
  integrations: Integration[];
  integration_override: Open<"none" | "partial" | "full">;
  checks: Check[];
  /** What to do first, when not ready. */
  next_action: string | null;
  question: Question | null;
  /** Missing context or withheld capabilities, such as `tools`. */
  needs: string[];
}

/** Whether launching an agent from here will work. */
export interface LaunchVerdict extends Report {
  program: string;
  verdict: Open<"ok" | "blocked" | "unknown">;
  reason: Open<"nested-guard" | "no-network" | "no-login" | "not-installed"> | null;
  /** The version that would start. */
  version: string | null;
  /** Where it is on PATH. */
  path: string | null;
  /** Whether the caller runs inside a session of that program. */
  nested: boolean | null;
  /** Variables to remove from the child's environment. */
  unset_env: string[];
  /** What was found. */
  detail: string;
  /** What to do, when the verdict is not `ok`. */
  fix: string | null;
}
