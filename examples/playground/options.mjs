// Turns what was typed into the options of a call.
import { HostsenseError } from "hostsense/browser";
import { situation } from "./state.mjs";

/** @import { State } from "./state.mjs" */

/** A snapshot that says anything has one of these. */
const SNAPSHOT_KEYS = "os cwd env files ancestors terminal tools skills prompt mcp_client hook_input denied".split(" ");

/**
 * @param {State} state
 * @returns {import("hostsense/browser").Options}
 */
export function worldOptions(state) {
  const { snapshot, world } = situation(state);
  if (snapshot === undefined) return { as: world, tools: names(state.tools), skills: names(state.skills) };
  refuseOtherJson(snapshot);
  return { snapshot };
}

/** @param {string} text */
export function parseSettings(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => {
    const [, key, value] = /^([^=]+)=(.*)$/.exec(line) ?? [];
    if (key === undefined || value === undefined) {
      throw new HostsenseError("usage", `the setting \`${line}\` has no value`, "write KEY=VALUE");
    }
    return [key.trim(), value.trim()];
  });
  return Object.fromEntries(pairs);
}

/** @param {string} text */
function names(text) {
  return text.match(/[^\s,]+/g) ?? undefined;
}

/**
 * Every key of a snapshot is optional, so the component would read other JSON as a world with nothing in it.
 *
 * @param {string} text
 */
function refuseOtherJson(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    // The component names the line and column.
    return;
  }
  const keys = Object.keys(value ?? {});
  const hint = "paste what `hostsense record detect` prints";
  if (keys.includes("warnings")) throw new HostsenseError("snapshot", "this is a report, not a snapshot", hint);
  if (!keys.some((key) => SNAPSHOT_KEYS.includes(key))) {
    throw new HostsenseError("snapshot", "this JSON has none of a snapshot's keys, such as `env` or `files`", hint);
  }
}
