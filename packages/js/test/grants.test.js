// Each promise of wit/capabilities.wit: the refusal, then the grant.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { grants, needs, output, scratch, which } from "./support/index.js";
import { commandPermits, imports, machine, probe, start } from "./support/internals.js";

const { limits } = grants;
const ALL = 2 ** 32 - 1;
const text = (bytes) => Buffer.from(bytes).toString();
const refused = (payload, action) => assert.throws(action, { payload });
const open = (name, host, args = []) => imports(host, commandPermits(args))[`hostsense:detect/${name}`];

function confinedTo(...roots) {
  const fs = open("fs", machine);
  fs.confine(roots);
  return fs;
}

test("a secret variable is given by presence only", () => {
  const names = grants.secret_variables.map((pattern) => pattern.replaceAll("*", "X"));
  for (const name of [...names, "npm_token", "x-api-key"]) {
    const env = open("env", { env: { [name]: "hunter2" } });
    assert.deepEqual(env.get([name]), [{ tag: "denied" }], name);
    assert.equal(env.isSet(name), true);
  }
  const env = open("env", { env: { HOME: "/h", KEYBOARD: "us", EMPTY_TOKEN: "" } });
  assert.deepEqual(env.get(["HOME", "KEYBOARD", "ABSENT_TOKEN", "constructor"]), [
    { tag: "text", val: "/h" },
    { tag: "text", val: "us" },
    { tag: "unset" },
    { tag: "unset" },
  ]);
  assert.equal(env.isSet("EMPTY_TOKEN"), false);
});

test("a name that the system would read as a secret's gives nothing", (t) => {
  process.env.HOSTSENSE_TEST_KEY = "a=b";
  t.after(() => delete process.env.HOSTSENSE_TEST_KEY);
  const values = open("env", machine).get(["HOSTSENSE_TEST_KEY\0x", "HOSTSENSE_TEST_KEY=a", "HOSTSENSE_TEST_KEY"]);
  assert.deepEqual(values, [{ tag: "unset" }, { tag: "unset" }, { tag: "denied" }]);
});

test("a missing capability is denied, not empty", () => {
  assert.deepEqual(open("env", {}).get(["HOME"]), [{ tag: "denied" }]);
  assert.equal(open("env", {}).isSet("HOME"), undefined);
  for (const call of ["stat", "readFolder", "read"]) refused("denied", () => open("fs", {})[call]("/a", 1));
  assert.equal(open("session", {}).ancestors(), undefined);
  assert.deepEqual(open("caller", {}).readLine("?"), { tag: "closed" });
});

test("a credential file can be seen and never read", (t) => {
  const patterns = grants.credential_files.filter((pattern) => pattern.startsWith("*"));
  for (const name of [...patterns.map((pattern) => pattern.replaceAll("*", "x")), "Server.PEM"]) {
    const root = scratch(t, { [name]: "hunter2", "notes.md": "hello" });
    const fs = confinedTo(root);
    assert.deepEqual(fs.stat(join(root, name)), { tag: "file" });
    refused("not-granted", () => fs.read(join(root, name), ALL));
    assert.equal(text(fs.read(join(root, "notes.md"), ALL)), "hello");
  }
});

test("a pattern matches the last parts of a path", () => {
  const fs = open("fs", { fs: { realPath: (path) => path, readFile: () => Buffer.from("hello") } });
  fs.confine(["/app"]);
  const manifests = ["/a/.git/HEAD", "/a/commands/b.md", "/a/commands/b/c/d.md", "C:\\a\\.git\\HEAD"];
  for (const path of [...manifests, "/app/services/accounting/package.json", "/app/proc/notes.md"]) {
    assert.equal(text(fs.read(path, ALL)), "hello");
  }
  const credentials = ["/proc/1/package.json", "/app/my-service-account.json", "/app/.aws/sso/cache/notes.md"];
  for (const path of [...credentials, "/a/HEAD", "/a/git/HEAD", "/a/commands/../diary.md"]) {
    refused("not-granted", () => fs.read(path, ALL));
  }
});

test("only the first confine counts, and before it only manifests are read", (t) => {
  const root = scratch(t, { "app/a.md": "in", "app-2/a.md": "out", "app-2/SKILL.md": "manifest" });
  const fs = open("fs", machine);
  refused("not-granted", () => fs.read(`${root}/app/a.md`, ALL));
  assert.equal(text(fs.read(`${root}/app-2/SKILL.md`, ALL)), "manifest");
  fs.confine([`${root}/app`, `${root}/absent`]);
  fs.confine([root]);
  assert.equal(text(fs.read(`${root}/app/a.md`, ALL)), "in");
  refused("not-granted", () => fs.read(`${root}/app-2/a.md`, ALL));
  refused("not-granted", () => fs.read(`${root}/app/../app-2/a.md`, ALL));
});

test("a link cannot leave the roots or reach a credential, and a dotfile manager's link is followed", (t) => {
  const root = scratch(t, { "app/a.md": "in", "app/.env": "hunter2", "other/a.md": "out", "other/sub/b": "" });
  const links = {
    "app/inside": "a.md",
    "app/outside": "../other/a.md",
    "app/folder": "../other/sub",
    "app/package.json": ".env",
    "app/auth.json": "a.md",
    "app/loop": "loop",
    "settings.json": "other/a.md",
    alias: "app",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
  const fs = confinedTo(`${root}/alias`);
  for (const name of ["outside", "folder/b", "folder/../a.md", "package.json", "auth.json"]) {
    refused("not-granted", () => fs.read(`${root}/app/${name}`, ALL));
  }
  refused("unreadable", () => fs.read(`${root}/app/loop`, ALL));
  assert.deepEqual(fs.stat(`${root}/app/outside`), { tag: "link", val: "../other/a.md" });
  assert.equal(text(fs.read(`${root}/app/inside`, ALL)), "in");
  assert.equal(text(fs.read(`${root}/settings.json`, ALL)), "out");
});

test("the grants hold for a replaced file system, with Windows paths too", () => {
  const fs = open("fs", { os: "windows", fs: { realPath: (path) => path, readFile: () => Buffer.from("hello") } });
  fs.confine(["C:\\app"]);
  refused("not-granted", () => fs.read("C:\\app\\.ENV", ALL));
  refused("not-granted", () => fs.read("C:\\apple\\a.md", ALL));
  assert.equal(text(fs.read("C:\\app\\a.md", 4)), "hell");
  assert.equal(text(fs.read("D:\\x\\plugin.json", ALL)), "hello");
});

test("a FIFO, a device and a folder are refused without waiting, and a huge file is cut", (t) => {
  const root = scratch(t, { huge: "", tool: "#!/bin/sh\n" });
  output([which("mkfifo"), `${root}/fifo`]);
  symlinkSync("/dev/zero", `${root}/settings.json`);
  truncateSync(`${root}/huge`, 2 ** 32);
  const fs = confinedTo(root);
  for (const name of ["fifo", "settings.json", "."]) refused("unreadable", () => fs.read(`${root}/${name}`, ALL));
  refused("unreadable", () => fs.readFolder(`${root}/fifo`));
  assert.equal(fs.read(`${root}/huge`, ALL).length, limits.file_bytes + 1);
  assert.equal(fs.read(`${root}/huge`, 10).length, 10);
  const kinds = ["fifo", "tool", ".", "absent", "huge/below"].map((name) => fs.stat(`${root}/${name}`)?.tag);
  assert.deepEqual(kinds, ["special", "executable", "folder", undefined, undefined]);
});

test("a folder's list stops one past the limit", (t) => {
  const root = scratch(t);
  for (let index = 0; index < limits.folder_entries + 5; index++) writeFileSync(`${root}/${index}`, "");
  assert.equal(confinedTo().readFolder(root).length, limits.folder_entries + 1);
});

test("a name that is not UTF-8 is left out", needs("Linux", process.platform === "linux"), (t) => {
  const root = scratch(t, { café: "", "\ufffd": "" });
  mkdirSync(Buffer.concat([Buffer.from(`${root}/caf`), Buffer.from([0xe9])]));
  assert.deepEqual(confinedTo().readFolder(root).sort(), ["café", "\ufffd"]);
});

test("ancestors and their arguments are cut at the limits", () => {
  const ancestor = { name: "sh", argv: ["sh", "é".repeat(limits.argument_bytes), "more"] };
  const given = open("session", { ancestors: () => Array(limits.ancestors + 1).fill(ancestor) }).ancestors();
  assert.equal(given.length, limits.ancestors);
  assert.deepEqual(given[0].argv, ["sh", "é".repeat((limits.argument_bytes - 4) / 2)]);
});

test("only a file that the caller named is read as its input", (t) => {
  const root = scratch(t, { a: "first", "b=c": "second", d: "third" });
  const caller = open("caller", machine, [
    "check",
    `${root}/a`,
    `--context=${root}/b=c`,
    root,
    `${root}/e`,
    "/dev/zero",
  ]);
  for (const path of [`${root}/d`, `${root}/./a`, "c", "-"]) refused("not granted", () => caller.readInput(path, ALL));
  assert.equal(text(caller.readInput(`${root}/a`, ALL)), "first");
  assert.equal(text(caller.readInput(`${root}/b=c`, 3)), "sec");
  assert.equal(caller.readInput("/dev/zero", ALL).length, limits.input_bytes + 1);
  refused("it is a folder", () => caller.readInput(root, ALL));
  refused("no such file", () => caller.readInput(`${root}/e`, ALL));
  assert.equal(text(open("caller", { readInput: (path) => Buffer.from(path) }, ["hook"]).readInput("-", ALL)), "-");
});

test("a program starts only for a probe, and only with the granted arguments", (t) => {
  const root = scratch(t, { tool: '#!/bin/sh\n: >"$0.ran"\nread -r _ || echo "$*"\nexit 3\n' });
  const tool = `${root}/tool`;
  const caller = open("caller", machine, ["--probe"]);
  refused("not granted", () => open("caller", machine, ["spawn"]).probe(tool, ["--version"]));
  for (const args of [[], ["-p", "hi"], ["auth status"], ["--version", "x"]]) {
    refused("not granted", () => caller.probe(tool, args));
  }
  assert.equal(existsSync(`${tool}.ran`), false);
  assert.deepEqual(caller.probe(tool, ["auth", "status"]), { code: 3, output: "auth status\n" });
  refused("no such file", () => caller.probe(`${root}/absent`, ["--version"]));
});

test("a probed program's output is cut, and one that never ends is killed", (t) => {
  const root = scratch(t, {
    talker: "#!/bin/sh\nprintf '%200000s' x\n",
    sleeper: `#!/bin/sh\ntrap '' TERM\n'${which("sleep")}' 9999 &\nwait\n`,
  });
  assert.deepEqual(probe(`${root}/talker`, []), { code: 0, output: " ".repeat(4096) });
  assert.deepEqual(start(`${root}/sleeper`, [], { timeout: 200, outputBytes: 99 }), { code: undefined, output: "" });
});
