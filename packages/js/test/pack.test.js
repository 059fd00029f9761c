import assert from "node:assert/strict";
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { cli, needs, output, run, scratch, which } from "./support/index.js";

const profile = output([process.execPath, cli, "profile", "new", "mine"]);
const pack = (cwd, ...args) => run([process.execPath, cli, "pack", ...args], { cwd });
const read = (path) => readFileSync(path, "utf8");
const listing = (folder) =>
  readdirSync(folder)
    .sort()
    .map((name) => [name, read(`${folder}/${name}`)]);

/** A packed skill, in a folder with an awkward name, and a way to run its launcher with `tools` alone on PATH. */
function packed(t, tools = {}) {
  const root = scratch(t, { "it's $a skill/SKILL.md": "", "bin/.keep": "", ...tools });
  assert.equal(pack(root, "it's $a skill").status, 0);
  const scripts = `${root}/it's $a skill/scripts`;
  const launch = (args, path = `${scripts}/hostsense`) =>
    run([which("sh"), path, ...args], { cwd: root, env: { PATH: `${root}/bin`, GEMINI_CLI: "1" } });
  return { root, scripts, launch };
}

test("a packed skill checks its own profile, with nothing but Node", (t) => {
  const root = scratch(t, { "skill/SKILL.md": "", "skill/scripts/mine.py": "mine", "mine.toml": profile });
  const { files, warnings } = JSON.parse(pack(root, "skill", "--profile", "mine.toml", "--json").stdout);
  const names = ["hostsense", "hostsense.mjs", "mine.toml", "hostsense.sha256"];
  assert.deepEqual([files, warnings], [names.map((name) => `skill/scripts/${name}`), []]);
  assert.equal(read(`${root}/skill/scripts/mine.py`), "mine");
  symlinkSync(process.execPath, `${root}/node`);
  const command = (name) => ["scripts/hostsense", "check", name, "--json", "--deny", "process"];
  for (const name of ["scripts/mine.toml", "mine"]) {
    assert.equal(JSON.parse(run(command(name), { cwd: `${root}/skill`, env: { PATH: root } }).stdout).profile, "mine");
  }
});

test("packing again replaces what pack wrote", (t) => {
  const root = scratch(t, { "mine.toml": profile });
  assert.match(pack(root, "skill", "--profile", "mine.toml").stdout, /warning: "skill" has no SKILL\.md/);
  appendFileSync(`${root}/mine.toml`, "# Newer.\n");
  assert.equal(pack(root, "skill", "--quiet").stdout, "");
  assert.equal(pack(root, "skill", "--profile=mine.toml").status, 0);
  assert.equal(read(`${root}/skill/scripts/mine.toml`), `${profile}# Newer.\n`);
});

test("a user's file is never replaced, and then nothing is written", (t) => {
  for (const name of ["hostsense", "hostsense.mjs", "hostsense.sha256", "mine.toml"]) {
    const root = scratch(t, { [`fresh/scripts/${name}`]: "my own work\n", "mine.toml": profile });
    pack(root, "edited", "--profile", "mine.toml");
    appendFileSync(`${root}/edited/scripts/${name}`, "# my own work\n");
    for (const skill of ["fresh", "edited"]) {
      const before = listing(`${root}/${skill}/scripts`);
      const { status, stderr } = pack(root, skill, "--profile", "mine.toml");
      assert.equal(status, 2);
      assert.ok(stderr.includes(`"${skill}/scripts/${name}" was not written by pack`), stderr);
      assert.deepEqual(listing(`${root}/${skill}/scripts`), before);
    }
  }
});

test("a profile that is kept in the scripts folder stays the user's", (t) => {
  const root = scratch(t, { "skill/scripts/mine.toml": profile, "mine.toml": `${profile}# Another.\n` });
  assert.equal(pack(root, "skill", "--profile", "skill/scripts/mine.toml").status, 0);
  assert.equal(pack(root, "skill", "--profile", "mine.toml").status, 2);
  assert.equal(read(`${root}/skill/scripts/mine.toml`), profile);
});

test("pack does not write through a link, or over a file named as the folder", (t) => {
  const root = scratch(t, { precious: "keep", "skill/scripts/.keep": "" });
  symlinkSync("../../precious", `${root}/skill/scripts/hostsense`);
  assert.equal(pack(root, "skill").status, 2);
  assert.match(pack(root, "precious").stderr, /"precious\/scripts": a file is in the way/);
  assert.equal(read(`${root}/precious`), "keep");
});

test("a bad profile is refused before anything is written", (t) => {
  const root = scratch(t, { "bad.toml": `nmae = "x"\n${profile}` });
  const refusals = { "bad.toml": /bad\.toml.*1.*nmae/s, "absent.toml": /no such file/, "\x1b[2J": /"\\u\{1b\}\[2J"/ };
  for (const [name, message] of Object.entries(refusals)) {
    const { status, stderr } = pack(root, "skill", "--profile", name);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.equal(JSON.parse(pack(root, "skill", "--profile", "bad.toml", "--json").stdout).error.kind, "profile");
  assert.deepEqual(readdirSync(root), ["bad.toml"]);
});

test("the launcher passes arguments and exit codes, through a link too", (t) => {
  const { root, launch } = packed(t);
  symlinkSync(process.execPath, `${root}/bin/node`);
  symlinkSync(which("readlink"), `${root}/bin/readlink`);
  symlinkSync("../it's $a skill/scripts/hostsense", `${root}/bin/linked`);
  assert.equal(launch(["is", "gemini-cli", "--deny", "process"]).status, 0);
  assert.equal(launch(["is", "codex", "--deny", "process"], "bin/linked").status, 1);
  assert.match(launch(["--version"]).stdout, /^hostsense /);
});

test("the launcher picks the native binary for the machine", (t) => {
  const machines = {
    "Linux x86_64": "linux-x86_64",
    "Linux aarch64": "linux-aarch64",
    "Darwin arm64": "macos-aarch64",
  };
  for (const [machine, name] of Object.entries(machines)) {
    const [system, processor] = machine.split(" ");
    const uname = `#!/bin/sh\nif [ "$1" = -s ]; then echo ${system}; else echo ${processor}; fi\n`;
    const { root, scripts, launch } = packed(t, { "bin/uname": uname });
    for (const each of Object.values(machines)) {
      writeFileSync(`${scripts}/hostsense-${each}`, `#!/bin/sh\necho "${each} $# $1"\n`, { mode: 0o755 });
    }
    assert.equal(launch(["a b"]).stdout, `${name} 1 a b\n`);
    chmodSync(`${scripts}/hostsense-${name}`, 0o644);
    assert.match(launch([]).stderr, new RegExp(`executable native binary named hostsense-${name} `));
    symlinkSync(process.execPath, `${root}/bin/node`);
    assert.match(launch(["--version"]).stdout, /^hostsense /);
  }
});

test("with no runtime the launcher fails loudly, but never fails a hook", (t) => {
  const { scripts, launch } = packed(t);
  const { status, stdout, stderr } = launch(["detect"]);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /Node is not on PATH\n hint: install Node 20/);
  assert.equal(launch(["hook"]).status, 0);
  assert.equal(launch(["--quiet", "hook"]).status, 0);
  rmSync(`${scripts}/hostsense.mjs`);
  assert.match(launch([]).stderr, /hostsense\.mjs is missing/);
});

test("the launcher passes shellcheck", needs("shellcheck", which("shellcheck")), (t) => {
  output([which("shellcheck"), "--shell=sh", `${packed(t).scripts}/hostsense`]);
});
