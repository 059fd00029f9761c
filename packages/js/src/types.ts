// The types that both entry points export.
export type { ErrorKind } from "./error.js";
export type { Ancestor, Entry, Files, Host, Probed, Reply } from "./host.js";
export type { CheckOptions, Context, Options, Profile, Snapshot, SpawnOptions } from "./options.js";
export type {
  Agent,
  Check,
  Choice,
  Detection,
  Evidence,
  Integration,
  Inventory,
  LaunchVerdict,
  Plugin,
  Question,
  Readiness,
  Report,
  Skill,
} from "./reports.js";
