// Picks a product's provider before any work starts. Usage: node preflight.mjs PROFILE [PROVIDER]
import { check, HostsenseError } from "hostsense";

const [profile = "waggle", choice] = process.argv.slice(2);

try {
  let report = check(profile);
  if (report.question && choice) report = check(profile, { answers: { [report.question.id]: choice } });

  if (report.ready) {
    console.log(`Ready in ${report.execution_environment}. Provider: ${report.active_provider ?? "none needed"}.`);
  } else if (report.status === "blocked") {
    for (const { name, passed, fix } of report.checks) if (passed === false) console.log(`${name}: ${fix}`);
    process.exitCode = 1;
  } else {
    const choices = report.question?.choices.map(({ id }) => id);
    console.log(choices ? `Name a provider: ${choices.join(", ")}.` : `Not known here: ${report.needs.join(", ")}.`);
    process.exitCode = 3;
  }
} catch (error) {
  if (!(error instanceof HostsenseError)) throw error;
  console.error(`${error.kind} error: ${error.message}`);
  process.exitCode = 2;
}
