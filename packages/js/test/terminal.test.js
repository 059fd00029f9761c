// Menus, on a real pseudo-terminal. Node cannot make one, so Python's pty module does.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cli, isolated, needs, needsNamespaces, output, run, scratch, which } from "./support/index.js";

const launcher = which("python3");
const python = launcher && output([launcher, "-c", "import sys; print(sys.executable)"], { env: process.env }).trim();
const options = { timeout: 120_000, skip: needs("python3", python).skip || needsNamespaces.skip };

const PTY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
const PROMPT = /(?<!error|hint): $/;
const ask = [process.execPath, cli, "ask", "Which store?", "--option", "notion", "--option", "sqlite"];

/** Runs a shell script on a terminal, with `ask` as its arguments, and types each of `entries` at a prompt. */
async function converse(t, script, entries, env = {}) {
  const cwd = scratch(t, { answer: "" });
  const [program, ...args] = [...isolated, python, "-c", PTY, which("sh"), "-c", script, "sh", ...ask];
  const child = spawn(program, args, { cwd, env: { HOME: cwd, NO_COLOR: "1", ...env }, detached: true });
  t.after(() => child.kill("SIGKILL"));
  const left = [...entries];
  let screen = "";
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (!PROMPT.test(screen)) return;
    if (left.length > 0) child.stdin.write(left.shift());
    else child.kill("SIGKILL"); // Nobody should have been asked.
  });
  const [code] = await once(child, "close");
  assert.deepEqual(left, [], screen);
  return { code, screen, answer: readFileSync(`${cwd}/answer`, "utf8") };
}

test("a menu survives a wrong entry, and standard output holds only the answer", options, async (t) => {
  const { code, screen, answer } = await converse(t, 'exec "$@" >answer', ["7\n", "\u00e9\n", "2\n"]);
  assert.deepEqual([code, answer], [0, "sqlite\n"]);
  assert.match(screen, /Which store\?/);
});

for (const [name, key] of [
  ["end of input", "\x04"],
  ["Ctrl-C", "\x03"],
]) {
  test(`${name} ends a menu with no answer, and the process lives to say so`, options, async (t) => {
    const { code, screen } = await converse(t, 'exec "$@"', [key]);
    assert.equal(code, 3, screen);
  });
}

test("a menu leaves standard input alone", options, async (t) => {
  const script = 'echo 1 | { "$@" >answer; read -r rest; echo "$rest" >>answer; }';
  assert.equal((await converse(t, script, ["2\n"])).answer, "sqlite\n1\n");
});

test("there is no menu under an agent, in the background, or for a full-screen program's child", options, async (t) => {
  const underAgent = `'${which("ln")}' -s /bin/sh claude; ./claude -c '"$@"; exit $?' sh "$@"`;
  assert.equal((await converse(t, underAgent, [], { CLAUDECODE: "1" })).code, 3);
  assert.equal((await converse(t, 'set -m; "$@" & wait $!', [])).code, 3);
  assert.equal((await converse(t, '"$@" </dev/null >answer 2>&1', [])).code, 3);
});

test("a terminal is refused as an input file", options, async (t) => {
  const { code, screen } = await converse(t, 'exec "$@" --context -', []);
  assert.equal(code, 2);
  assert.match(screen, /it is a terminal/);
});

test("with no terminal, the default is taken", (t) => {
  const { status, stdout } = run([...ask, "--default", "sqlite", "--deny", "process"], { cwd: scratch(t) });
  assert.deepEqual([status, stdout], [0, "sqlite\n"]);
});
