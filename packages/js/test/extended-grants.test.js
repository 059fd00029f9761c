// Each promise of wit/extended/capabilities.wit: the refusal, then the grant.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, statSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { grants, output, scratch, which } from "./support/index.js";
import { commandPermits, imports, isMarked, machine, mark, replace, start } from "./support/internals.js";

const { limits } = grants;
const ALL = 2 ** 32 - 1;
const text = (content) => Buffer.from(content.val).toString();
const refused = (payload, action) => assert.throws(action, { payload });
const host = { ...machine, markers: { mark, isMarked }, packing: { ownProgram: () => "program", writeFile: replace } };
const open = (name, ...args) => imports(host, commandPermits(args))[`hostsense:extended/${name}`];

test("a call reads one session record, in chunks", (t) => {
  const root = scratch(t, { "projects/app/own.jsonl": "contents", "projects/app/other.jsonl": "", "diary.jsonl": "" });
  const files = open("files", "check");
  const read = (name, offset) => text(files.readRecord(`${root}/${name}`, BigInt(offset), ALL));
  const own = "projects/app/own.jsonl";
  refused("not-granted", () => read("diary.jsonl", 0));
  assert.deepEqual([read(own, 3), read(own, 8)], ["tents", ""]);
  refused("not-granted", () => read("projects/app/other.jsonl", 0));
  refused("not-granted", () => read(own, limits.record_bytes + 1));
  truncateSync(`${root}/${own}`, 2 ** 22);
  assert.equal(read(own, 0).length, limits.record_chunk_bytes);
});

test("a hook may name a record anywhere, but no other file", (t) => {
  const root = scratch(t, { ".ssh/a.jsonl": "", "diary.md": "", "c.jsonl": "contents" });
  symlinkSync("diary.md", `${root}/b.jsonl`);
  const read = (name) => text(open("files", "--quiet", "hook").readRecord(`${root}/${name}`, 0n, ALL));
  for (const name of [".ssh/a.jsonl", "b.jsonl"]) refused("not-granted", () => read(name));
  assert.equal(read("c.jsonl"), "contents");
});

test("a withheld record is not read", (t) => {
  const root = scratch(t, { "projects/app/own.jsonl": "contents" });
  const read = (...args) => text(open("files", ...args).readRecord(`${root}/projects/app/own.jsonl`, 0n, ALL));
  refused("denied", () => read("hook", "--deny", "record"));
  refused("denied", () => read("check", "--deny=fs"));
  assert.equal(read("record", "--deny", "env"), "contents");
});

test("only a key file is read for its keys", (t) => {
  const root = scratch(t, { "notes.md": "", ".ssh/id_rsa": "", ".env.local": "contents" });
  symlinkSync(".ssh/id_rsa", `${root}/a.env`);
  symlinkSync(".env.local", `${root}/.env`);
  const read = (name) => text(open("files").readKeys(`${root}/${name}`, ALL));
  for (const name of ["notes.md", "a.env"]) refused("not-granted", () => read(name));
  assert.equal(read(".env"), "contents");
});

test("only the start of a program is read", (t) => {
  const root = scratch(t, { notes: "", ".envrc": "#!", "tool.cmd": "contents", tool: "#!".repeat(2 ** 16) });
  const read = (name) => text(open("files").readProgram(`${root}/${name}`, ALL));
  for (const name of ["notes", ".envrc"]) refused("not-granted", () => read(name));
  assert.equal(read("tool.cmd"), "contents");
  assert.equal(read("tool").length, limits.program_bytes);
});

test("the pauses of a call share one allowance", () => {
  const slept = [];
  const clock = imports({ sleep: (millis) => slept.push(millis) }, commandPermits([]))["hostsense:extended/clock"];
  assert.deepEqual([1, ALL, 1].map(clock.pause), [true, true, false]);
  assert.deepEqual(slept, [1, limits.pause_ms - 1]);
});

test("a command runs only when allowed, with no shell and no input", (t) => {
  const body = ': >ran; read -r _ || echo "$1"; exit 3';
  const root = scratch(t, { tool: `#!/bin/sh\n${body}`, "tool.CMD": `#!/bin/sh\n${body}` });
  const run = (flag, ...argv) => open("commands", "check", flag).run(argv, root);
  refused("not granted", () => run("--probe", `${root}/tool`));
  for (const argv of [["./tool"], [`${root}/tool.CMD`], []]) refused("not granted", () => run("--allow-run", ...argv));
  assert.equal(existsSync(`${root}/ran`), false);
  assert.deepEqual(run("--allow-run", `${root}/tool`, "$HOME; *"), { code: 3, output: "$HOME; *\n" });
  assert.equal(existsSync(`${root}/ran`), true);
  const talker = run("--allow-run", "/bin/sh", "-c", "printf %999999s x");
  assert.deepEqual([talker.code, talker.output.length], [0, limits.run_output_bytes]);
});

test("a command that hangs is ended with its children", async (t) => {
  const held = `${scratch(t)}/held`;
  output([which("mkfifo"), held]);
  const reader = spawn(which("cat"), [held]);
  const script = '(echo held; exec sleep 9999) >"$0" & wait';
  assert.equal(start("/bin/sh", ["-c", script, held], { timeout: 3000, outputBytes: 99 }).code, undefined);
  // The FIFO ends only when the grandchild that holds it open is gone.
  assert.equal(Buffer.concat(await reader.stdout.toArray()).toString(), "held\n");
});

test("only a hook keeps markers, and old ones go", (t) => {
  const root = scratch(t);
  process.env.XDG_CACHE_HOME = root;
  t.after(() => delete process.env.XDG_CACHE_HOME);
  assert.equal(open("markers", "check", "hook").mark("said"), undefined);
  const hook = open("markers", "--gate", "Bash", "hook");
  for (const name of ["", "../said", "x".repeat(129)]) assert.equal(hook.mark(name), undefined);
  const answers = [hook.isMarked, hook.mark, hook.mark, hook.isMarked].map((call) => call("said"));
  assert.deepEqual(answers, [false, true, false, true]);
  utimesSync(`${root}/hostsense/markers/said`, 0, 0);
  assert.deepEqual([hook.mark("next"), hook.isMarked("said")], [true, false]);
});

test("only pack writes, and only into the skill", (t) => {
  const skill = `${scratch(t)}/skill`;
  const write = (command, below) =>
    open("packing", command, skill).writeFile(`${skill}/${below}`, Buffer.from("new"), true);
  refused("not granted", () => write("check", "SKILL.md"));
  for (const below of ["notes.md", "../SKILL.md", "scripts/..", "scripts/a/b", "scripts/..\\a"]) {
    refused("not granted", () => write("pack", below));
  }
  assert.equal(existsSync(skill), false);
  assert.deepEqual(
    [open("packing", "check").ownProgram(), open("packing", "pack").ownProgram()],
    [undefined, "program"],
  );
  const read = (below) => text(open("files", "pack", skill).readInput(`${skill}/${below}`, ALL));
  for (const below of ["SKILL.md", "scripts/tool", "scripts/tool"]) {
    write("pack", below);
    assert.ok(statSync(`${skill}/${below}`).mode & 0o100);
    assert.equal(read(below), "new");
  }
  refused("not granted", () => read("notes.md"));
});
