// Asks the component again whenever an input changes.
import { check, detect, HostsenseError } from "hostsense/browser";
import { examples, ownProfile } from "./examples.mjs";
import { detectionView, errorView, readinessView } from "./views.mjs";

const OWN = "own.toml";

const example = /** @type {HTMLSelectElement} */ (document.getElementById("example"));
const profile = /** @type {HTMLSelectElement} */ (document.getElementById("profile"));
const snapshot = /** @type {HTMLTextAreaElement} */ (document.getElementById("snapshot"));
const source = /** @type {HTMLTextAreaElement} */ (document.getElementById("source"));
const sourceField = /** @type {HTMLElement} */ (document.getElementById("source-field"));
const report = /** @type {HTMLElement} */ (document.getElementById("report"));

/** @param {Record<string, string>} answers */
function show(answers = {}) {
  sourceField.hidden = profile.value !== OWN;
  try {
    if (profile.value === "") {
      report.replaceChildren(...detectionView(detect({ snapshot: snapshot.value })));
    } else {
      const chosen = profile.value === OWN ? { name: OWN, source: source.value } : profile.value;
      const readiness = check(chosen, { snapshot: snapshot.value, answers });
      report.replaceChildren(...readinessView(readiness, (id, choice) => show({ ...answers, [id]: choice })));
    }
  } catch (error) {
    if (!(error instanceof HostsenseError)) throw error;
    report.replaceChildren(errorView(error));
  }
}

function pickExample() {
  const picked = examples[example.selectedIndex];
  if (!picked) return;
  snapshot.value = JSON.stringify(picked.snapshot, null, 2);
  profile.value = picked.profile;
  show();
}

example.append(...examples.map(({ title }) => new Option(title)));
profile.append(
  ...examples.filter((each) => each.profile).map((each) => new Option(each.profile)),
  new Option("None: detect only", ""),
  new Option("Your own", OWN),
);
source.value = ownProfile;
example.addEventListener("change", pickExample);
for (const input of [profile, snapshot, source]) input.addEventListener("input", () => show());
pickExample();
