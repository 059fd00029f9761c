// Ancestors outside Linux. macOS and Windows are simulated: what their programs print here is constructed.
import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { detect } from "../dist/browser.js";
import { cli, isolated, needs, needsNamespaces, output, scratch, which } from "./support/index.js";
import { powershell, ps } from "./support/internals.js";

/** A `ps` that prints these rows of id, parent, program and command line. */
const psOf = (rows) => (args) => {
  if (args.includes("-A")) return rows.map(([pid, parent, program]) => `  ${pid}   ${parent} ${program}\n`).join("");
  const asked = args.at(-1).split(",").map(Number);
  return rows.flatMap(([pid, , , line]) => (asked.includes(pid) ? ` ${pid} ${line}\n` : [])).join("");
};

test("on simulated macOS, ancestors come parent first, with the spaces in their paths", (t) => {
  const root = scratch(t, { "my tools/codex.js": "", "my plugin/.keep": "", "my/.keep": "" });
  const claude = "/Users/me/Library/Application Support/Claude/claude-code/claude";
  const rows = [
    [1, 0, "/sbin/launchd", "/sbin/launchd"],
    [70, 1, "node", `node ${root}/my tools/codex.js exec`],
    [80, 70, claude, `${claude} -p --plugin-dir=${root}/my plugin two words`],
    [85, 1, "gemini", "gemini"],
    [90, 80, "-zsh", "-zsh"],
  ];
  assert.deepEqual(ps.ancestors(90, psOf(rows)), [
    { name: "-zsh", argv: ["-zsh"] },
    { name: "claude", argv: [claude, "-p", `--plugin-dir=${root}/my plugin`, "two", "words"] },
    { name: "node", argv: ["node", `${root}/my tools/codex.js`, "exec"] },
    { name: "launchd", argv: ["/sbin/launchd"] },
  ]);
});

test("a ps that fails leaves the ancestors unknown, and a circle of parents ends", () => {
  for (const printed of ["", "ps: not permitted\n", "  5  1 other\n"]) {
    assert.equal(
      ps.ancestors(90, () => printed),
      undefined,
    );
  }
  assert.equal(ps.ancestors(2, psOf([2, 3].map((pid) => [pid, 5 - pid, "sh", "sh"]))).length, 2);
});

const needsPs = needsNamespaces.skip ? needsNamespaces : needs("/bin/ps", existsSync("/bin/ps"));

/** Runs the command below `agents`, outermost first, told that it is on macOS. It then asks this system's ps. */
function asOnMacos(t, agents, env, ...args) {
  const pretence = `Object.defineProperty(process, "platform", { value: "darwin" });
    const children = require("node:child_process");
    const { spawnSync } = children;
    children.spawnSync = (...args) => (require("node:fs").writeFileSync("started", ""), spawnSync(...args));`;
  const root = scratch(t, { inner: '"$@"; exit $?\n', "darwin.cjs": pretence });
  for (const name of agents) symlinkSync(which("sh"), `${root}/${name}`);
  const parents = agents.flatMap((name) => [`${root}/${name}`, "inner"]);
  const command = [...isolated, ...parents, process.execPath, "--require", "./darwin.cjs", cli, "--json", ...args];
  const report = JSON.parse(output(command, { cwd: root, env: { HOME: root, ...env } }));
  return { ...report, startedPs: existsSync(`${root}/started`) };
}

test("on simulated macOS, ps orders nested agents, unless processes are denied", needsPs, (t) => {
  const nested = (...args) => asOnMacos(t, ["claude", "codex"], { CLAUDECODE: "1", CODEX_THREAD_ID: "t" }, ...args);
  const denied = nested("--deny", "process");
  assert.deepEqual([denied.chain_ordered, denied.startedPs], [false, false]);
  const { chain, chain_ordered, startedPs } = nested();
  assert.deepEqual([chain, chain_ordered, startedPs], [["codex", "claude-code"], true, true]);
});

test("on simulated macOS, ps starts only when the answer may depend on it", needsPs, (t) => {
  const env = { CLAUDECODE: "1", AI_AGENT: "claude-code_2-1-358_agent", CLAUDE_CODE_SESSION_ATTENDED: "1" };
  const { agent, startedPs } = asOnMacos(t, ["claude"], env, "detect");
  assert.deepEqual([agent.id, startedPs], ["claude-code", false]);
  assert.equal(asOnMacos(t, ["claude"], env, "plugins").startedPs, true);
});

const FILE_TIME_OF_1970 = 116444736e9;

/** What PowerShell prints for these rows of id, parent, start in seconds since 1970, name and command line. */
function listed(rows) {
  const objects = rows.map(([ProcessId, ParentProcessId, seconds, Name = "a.exe", CommandLine = null]) => {
    return { ProcessId, ParentProcessId, Name, CommandLine, Created: FILE_TIME_OF_1970 + seconds * 1e7 };
  });
  return powershell.parseProcesses(`\ufeff${JSON.stringify(objects)}\r\n`);
}

test("on simulated Windows, ancestors end at an id that a newer process has taken", () => {
  const codex = String.raw`"C:\Program Files\nodejs\node.exe" "C:\Users\A B\npm\node_modules\@openai\codex\bin\codex.js"`;
  const all = listed([
    [0, 0, 0],
    [10, 0, 99, "gemini.exe", "gemini"],
    [20, 10, 1, "claude.exe", String.raw`"C:\Users\A B\.local\bin\claude.exe"`],
    [30, 20, 2, "node.exe", codex],
    [40, 30, 3, "cmd.exe"],
    [50, 40, 4],
  ]);
  const ancestors = powershell.ancestors(all, 50);
  assert.deepEqual(
    ancestors.map(({ name }) => name),
    ["cmd.exe", "node.exe", "claude.exe"],
  );
  const host = { os: "windows", env: { CLAUDECODE: "1", CODEX_THREAD_ID: "t" }, ancestors: () => ancestors };
  const { chain, chain_ordered } = detect({ host });
  assert.deepEqual([chain, chain_ordered], [["codex", "claude-code"], true]);
});

test("a PowerShell that fails leaves the ancestors unknown", () => {
  for (const printed of ["", "Access is denied.", "null", "[]", "{}"]) {
    assert.equal(powershell.ancestors(powershell.parseProcesses(printed), 50), undefined);
  }
});

test("on simulated Windows, an ended command's descendants are found, and not an earlier owner's of its id", () => {
  const all = listed([
    [20, 10, 5],
    [21, 20, 12],
    [30, 10, 11],
    [40, 30, 12],
    [50, 1, 13],
  ]);
  assert.deepEqual(powershell.descendants(all, { pid: 10, started: 10_000 }), [30, 40]);
});

test("a Windows command line splits by the rules of Microsoft's C runtime", () => {
  const lines = [
    ['"a b c" d e', ["a b c", "d", "e"]],
    [String.raw`"ab\"c" "\\" d`, ['ab"c', "\\", "d"]],
    [String.raw`a\\\b d"e f"g h`, [String.raw`a\\\b`, "de fg", "h"]],
    [String.raw`a\\\"b c d`, [String.raw`a\"b`, "c", "d"]],
    [String.raw`a\\\\"b c" d e`, [String.raw`a\\b c`, "d", "e"]],
    ['a"b"" c d', ['ab" c d']],
    [' a\t"" b ', ["a", "", "b"]],
  ];
  for (const [line, argv] of lines) assert.deepEqual(powershell.splitCommandLine(line), argv, line);
});
