// The package as a user gets it: installed outside the checkout.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { isolated, needsNamespaces, output, readJson, repository, scratch, which } from "./support/index.js";

const here = join(repository, "packages/js");
const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(here, "README.md"), "utf8"));

// npm keeps the user's registry and cache, but not the settings of the script that runs these tests.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(config_(local_)?prefix|package|lifecycle)|GIT_)/.test(name)),
);
const npm = (cwd, ...args) => output([which("npm"), ...args, "--prefer-offline", "--no-audit"], { cwd, env });
const git = (cwd, ...args) => output([which("git"), ...args], { cwd, env });

async function useInstalled(t, specifier) {
  const cwd = scratch(t, { "package.json": "{}", "example.mjs": example, "example.mts": example });
  npm(cwd, "install", specifier);
  assert.deepEqual(
    readdirSync(join(cwd, "node_modules")).filter((name) => !name.startsWith(".")),
    ["hostsense"],
  );
  assert.ok(existsSync(join(cwd, "node_modules/hostsense/LICENSE-MIT")));
  const options = { cwd, env: { HOME: cwd, PATH: dirname(process.execPath), GEMINI_CLI: "1" } };

  await t.test("its command runs and packs", () => {
    output(["node_modules/.bin/hostsense", "is", "gemini-cli", "--deny", "process"], options);
    output(["node_modules/.bin/hostsense", "pack", "skill"], options);
    assert.match(output(["skill/scripts/hostsense", "--version"], options), /^hostsense /);
  });

  await t.test("its README example runs", needsNamespaces, () => {
    const printed = output([...isolated, process.execPath, "example.mjs"], { cwd, env: { ...options.env, PATH: cwd } });
    assert.equal(
      printed,
      "agent: Gemini CLI, in cli\nplugins: 0\nprovider: airtable\nlaunch: blocked (not-installed)\n",
    );
  });

  await t.test("its types hold, with no others installed", () => {
    const misuse =
      '// @ts-expect-error\nbrowser.detect().agent.id;\n// @ts-expect-error\nbrowser.check("x", { tools: "a" });';
    writeFileSync(join(cwd, "misuse.mts"), `import * as browser from "hostsense/browser";\n${misuse}`);
    const tsc = [process.execPath, join(here, "node_modules/typescript/bin/tsc")];
    output([...tsc, "--strict", "--noEmit", "--module", "nodenext", "example.mts", "misuse.mts"], { cwd });
  });
}

test("installed from the tarball", async (t) => {
  const folder = scratch(t);
  // Without scripts, because a build would replace dist/ under the other tests.
  npm(here, "pack", "--ignore-scripts", "--pack-destination", folder);
  await useInstalled(t, join(folder, readdirSync(folder)[0]));
});

test("installed from a git URL", async (t) => {
  const clone = scratch(t);
  const sources = [
    "package.json",
    ".gitignore",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "wit",
    "host/component",
    "packages/js",
  ];
  const filter = (path) => !path.startsWith(join(here, "node_modules"));
  for (const path of sources) cpSync(join(repository, path), join(clone, path), { recursive: true, filter });
  git(clone, "init", "--quiet");
  git(clone, "add", ".");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  git(clone, ...identity, "commit", "--quiet", "--no-verify", "--message", "Test");
  await useInstalled(t, `git+file://${clone}`);
});

test("the root manifest mirrors the package's", () => {
  const { bin, exports, engines } = readJson(here, "package.json");
  const moved = JSON.parse(JSON.stringify({ bin, exports, engines }).replaceAll("dist/", "packages/js/dist/"));
  const root = readJson(repository, "package.json");
  assert.deepEqual({ bin: root.bin, exports: root.exports, engines: root.engines }, moved);
});
