// Everything that the user has picked or typed. It lasts as long as the tab, through a reload or a visit elsewhere.
import { examples, ownProfile } from "./examples.mjs";

/**
 * @typedef {object} State
 * @property {string} situation `example:INDEX`, `world:ID` or `own:INDEX`.
 * @property {string[]} ownSnapshots
 * @property {string} profile A built-in name, `OWN_PROFILE`, or empty for none.
 * @property {string} source The text of the user's own profile.
 * @property {Record<string, string>} settings The text of each profile's settings.
 * @property {string} tools
 * @property {string} skills
 */

export const OWN_PROFILE = "own.toml";
const KEY = "hostsense-playground";

/** @returns {State} */
export function load() {
  const initial = {
    situation: "example:0",
    ownSnapshots: [],
    profile: examples[0]?.profile ?? "",
    source: ownProfile,
    settings: {},
    tools: "",
    skills: "",
  };
  try {
    return { ...initial, ...JSON.parse(sessionStorage.getItem(KEY) ?? "{}") };
  } catch {
    // A browser may forbid storage.
    return initial;
  }
}

/** @param {State} state */
export function save(state) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(state));
  } catch {
    // Storage is forbidden or full. The page still works until it is left.
  }
}

/**
 * The example, built-in world or snapshot of the user's own that is picked.
 *
 * @param {State} state
 * @returns {{snapshot?: string, world?: string, profile?: string}}
 */
export function situation(state) {
  const [kind, key = ""] = state.situation.split(":");
  if (kind === "world") return { world: key };
  if (kind === "own") return { snapshot: state.ownSnapshots[Number(key)] ?? "" };
  const example = examples[Number(key)];
  return { snapshot: JSON.stringify(example?.snapshot ?? {}, null, 2), profile: example?.profile ?? "" };
}

/**
 * An edited example becomes a new snapshot of the user's own, so that no earlier one is lost.
 *
 * @param {State} state
 * @param {string} text
 */
export function editSnapshot(state, text) {
  const [kind, key] = state.situation.split(":");
  const index = kind === "own" ? Number(key) : state.ownSnapshots.length;
  state.ownSnapshots[index] = text;
  state.situation = `own:${index}`;
}
