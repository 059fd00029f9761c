// Keeps the inputs and the report in step with the state, and asks the component again whenever that changes.
import { check, detect, HostsenseError } from "hostsense/browser";
import { examples, worlds } from "./examples.mjs";
import { parseSettings, worldOptions } from "./options.mjs";
import { editSnapshot, load, OWN_PROFILE, save, situation } from "./state.mjs";
import { detectionView, errorView, readinessView } from "./views.mjs";

const situationPicker = /** @type {HTMLSelectElement} */ (document.getElementById("situation"));
const profilePicker = /** @type {HTMLSelectElement} */ (document.getElementById("profile"));
const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));
const report = /** @type {HTMLElement} */ (document.getElementById("report"));
const state = load();

/** What typing in, or picking from, each input does. @type {Record<string, (value: string) => void>} */
const EDITS = {
  situation(value) {
    state.situation = value;
    if (state.profile !== OWN_PROFILE) state.profile = situation(state).profile ?? state.profile;
  },
  profile: (profile) => Object.assign(state, { profile }),
  source: (source) => Object.assign(state, { source }),
  settings: (text) => Object.assign(state.settings, { [state.profile]: text }),
  tools: (tools) => Object.assign(state, { tools }),
  skills: (skills) => Object.assign(state, { skills }),
  snapshot: (text) => editSnapshot(state, text),
};

function showInputs() {
  const { snapshot, world } = situation(state);
  situationPicker.replaceChildren(
    ...optionGroup("Examples", examples, ({ title }, index) => new Option(title, `example:${index}`)),
    ...optionGroup("Built-in worlds", worlds, (id) => new Option(id, `world:${id}`)),
    ...optionGroup("Yours", state.ownSnapshots, (_, index) => new Option(`Your snapshot ${index + 1}`, `own:${index}`)),
  );
  situationPicker.value = state.situation;
  profilePicker.value = state.profile;
  showField("source", state.profile === OWN_PROFILE ? state.source : undefined);
  showField("settings", state.profile ? (state.settings[state.profile] ?? "") : undefined);
  showField("tools", world && state.tools);
  showField("skills", world && state.skills);
  showField("snapshot", snapshot);
}

/**
 * @template Item
 * @param {string} label
 * @param {Item[]} items
 * @param {(item: Item, index: number) => HTMLOptionElement} option
 */
function optionGroup(label, items, option) {
  const group = Object.assign(document.createElement("optgroup"), { label });
  group.append(...items.map(option));
  return items.length > 0 ? [group] : [];
}

/**
 * @param {string} id
 * @param {string | undefined} text `undefined` hides the field.
 */
function showField(id, text) {
  const field = /** @type {HTMLTextAreaElement} */ (document.getElementById(id));
  /** @type {HTMLElement} */ (field.parentElement).hidden = text === undefined;
  // Setting the same text again would clear the field's undo history.
  if (text !== undefined && field.value !== text) field.value = text;
}

/** @param {Record<string, string>} answers */
function showReport(answers = {}) {
  try {
    report.replaceChildren(...answer(answers));
    problem.hidden = true;
  } catch (error) {
    if (!(error instanceof HostsenseError)) throw error;
    report.replaceChildren(errorView(error));
    problem.textContent = [error.message, error.hint].filter(Boolean).join("\n");
    problem.hidden = false;
  }
}

/** @param {Record<string, string>} answers */
function answer(answers) {
  const options = worldOptions(state);
  if (!state.profile) return detectionView(detect(options));
  const profile = state.profile === OWN_PROFILE ? { name: OWN_PROFILE, source: state.source } : state.profile;
  const settings = parseSettings(state.settings[state.profile] ?? "");
  const readiness = check(profile, { ...options, settings, answers });
  return readinessView(readiness, (id, choice) => showReport({ ...answers, [id]: choice }));
}

function show() {
  showInputs();
  showReport();
}

profilePicker.append(
  ...examples.filter((each) => each.profile).map((each) => new Option(each.profile)),
  new Option("None: detect only", ""),
  new Option("Your own", OWN_PROFILE),
);
document.addEventListener("input", (event) => {
  const { id, value } = /** @type {HTMLTextAreaElement | HTMLSelectElement} */ (event.target);
  EDITS[id]?.(value);
  save(state);
  show();
});
// It comes after the browser has restored or reset the inputs, on the first visit and on each return.
window.addEventListener("pageshow", show);
