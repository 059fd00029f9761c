import assert from "node:assert/strict";
import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { cli, isolated, needsNamespaces, output, readJson, repository, run, scratch, which } from "./support/index.js";

const plugin = join(repository, "packages/plugin");
const skill = readFileSync(join(plugin, "skills/hostsense/SKILL.md"), "utf8");
const [findScript, askScript] = [...skill.matchAll(/```sh\n(.*?)```/gs)].map(([, code]) => code);
const hookCommand = readJson(plugin, "hooks/hooks.json").hooks.SessionStart[0].hooks[0].command;
const HOME = "/sessions/quiet-river";

test("the packed runtime is current", (t) => {
  const fresh = scratch(t);
  output([process.execPath, cli, "pack", fresh]);
  for (const name of readdirSync(join(fresh, "scripts"))) {
    const committed = readFileSync(join(plugin, "skills/hostsense/scripts", name));
    const stale = `${name} is stale: run \`npm run plugin\` in packages/js`;
    assert.ok(committed.equals(readFileSync(join(fresh, "scripts", name))), stale);
  }
});

test("the plugin keeps Cowork's upload rules", () => {
  const paths = readdirSync(plugin, { recursive: true });
  const entries = paths.map((path) => lstatSync(join(plugin, path)));
  assert.ok(!paths.includes("bin"));
  assert.ok(entries.length <= 5000);
  assert.ok(entries.reduce((sum, { size }) => sum + size, 0) <= 50e6);
  assert.ok(entries.every((entry) => entry.size < 5 * 2 ** 20 && !entry.isSymbolicLink()));
  assert.deepEqual(
    paths.filter((path) => basename(path) === "plugin.json"),
    [".claude-plugin/plugin.json"],
  );
  assert.deepEqual(
    paths.filter((path) => path.endsWith(".zip")),
    [],
  );
  assert.match(/^description: (.*)$/m.exec(skill)[1], /^[^<>]{1,1024}$/);
});

test("the marketplace leads to the plugin, and every manifest has the workspace's version", () => {
  const [{ name, source }] = readJson(repository, ".claude-plugin/marketplace.json").plugins;
  const manifest = readJson(repository, source, ".claude-plugin/plugin.json");
  assert.equal(manifest.name, name);
  const [, version] = /^version = "(.*)"$/m.exec(readFileSync(join(repository, "Cargo.toml"), "utf8"));
  const manifests = [manifest, readJson(repository, "package.json"), readJson(repository, "packages/js/package.json")];
  assert.deepEqual(
    manifests.map((each) => each.version),
    [version, version, version],
  );
});

function startSession(t, prefix, node) {
  const home = scratch(t, node.startsWith("#!") ? { node } : {});
  symlinkSync(which("sh"), `${home}/sh`);
  if (node.startsWith("/")) symlinkSync(node, `${home}/node`);
  const env = { HOME: home, PATH: home, CLAUDECODE: "1", CLAUDE_PLUGIN_ROOT: plugin };
  const script = `echo '{"hook_event_name": "SessionStart"}' | { ${hookCommand}; }`;
  return output([...prefix, which("sh"), "-c", script], { cwd: home, env });
}

test("the session hook gives the model its environment", needsNamespaces, (t) => {
  const { hookSpecificOutput } = JSON.parse(startSession(t, isolated, process.execPath));
  assert.match(hookSpecificOutput.additionalContext, /agent claude-code, environment cli/);
});

test("the session hook succeeds with no Node, or a broken one", (t) => {
  assert.equal(startSession(t, [], ""), "");
  assert.equal(startSession(t, [], "#!/bin/sh\nexit 2\n"), "");
});

/**
 * A simulation of Cowork's virtual machine, from public reports: a root of its own with the plugin mounted read-only,
 * no variables but HOME and PATH, no network, and on PATH only Node and two standard tools.
 */
function inCowork(t, script, { source = plugin, mount = ".remote-plugins/plugin_01X" } = {}) {
  const setUp = `set -e
    mount -t tmpfs tmpfs "$ROOT"; cd "$ROOT"
    for folder in bin lib lib64 usr nix dev proc; do
      if [ -e /$folder ]; then mkdir $folder; mount --rbind /$folder $folder; fi
    done
    mkdir -p tools tmp ".$MOUNT"
    ln -s "$(command -v sh)" "$(command -v tr)" tools
    : >tools/node; mount --bind "$NODE" tools/node
    mount --bind -o ro "$SOURCE" ".$MOUNT"
    exec chroot . env -i HOME=${HOME} PATH=/tools sh -c "cd; [ ! -w $MOUNT ] || exit 99; $SCRIPT"`;
  const env = {
    ROOT: scratch(t),
    NODE: process.execPath,
    SOURCE: source,
    MOUNT: `${HOME}/mnt/${mount}`,
    SCRIPT: script,
  };
  return run([...isolated, "/bin/sh", "-c", setUp], { env: { ...env, PATH: "/usr/sbin:/usr/bin:/sbin:/bin" } });
}

// The client replaces the variable in the skill's text, with a path on the user's computer.
const finding = (folder) => findScript.replace(/\$\{CLAUDE_SKILL_DIR\}/, () => folder);

test("in simulated Cowork, the skill's steps find the script", needsNamespaces, (t) => {
  const mounted = `${HOME}/mnt/.remote-plugins/plugin_01X/skills/hostsense`;
  const folders = [
    "/Users/o'neil $(x)/Library/Application Support/Claude/plugin_01X/skills/hostsense",
    "C:\\Users\\me\\Claude\\plugin_01X\\skills\\hostsense",
    mounted,
  ];
  for (const folder of folders) assert.equal(inCowork(t, finding(folder)).stdout, `${mounted}/scripts/hostsense\n`);

  const alone = { source: join(plugin, "skills"), mount: ".claude/skills" };
  const found = inCowork(t, finding("/Users/me/skills/hostsense"), alone).stdout;
  assert.equal(found, `${HOME}/mnt/.claude/skills/hostsense/scripts/hostsense\n`);

  const { status, stderr } = inCowork(t, finding("/Users/me/plugin_02Y/skills/hostsense"));
  assert.deepEqual([status, stderr], [1, "hostsense: script not found\n"]);
});

test("in simulated Cowork, the skill's command answers", needsNamespaces, (t) => {
  const ask = (command, tools, skills) => {
    const script = askScript
      .replace("SCRIPT", `${HOME}/mnt/.remote-plugins/plugin_01X/skills/hostsense/scripts/hostsense`)
      .replace("detect", command)
      .replace("TOOLS", tools)
      .replace("SKILLS", skills);
    const { status, stdout, stderr } = inCowork(t, script);
    assert.equal(stderr, "");
    return { exit: status, ...JSON.parse(stdout) };
  };
  const detection = ask("detect", "", "");
  assert.deepEqual([detection.environment, detection.agent.id, detection.ask], ["cowork", "cowork", "model"]);

  const names = ["mcp__notion__notion-search", "waggle-notion:notion-provider,waggle-sqlite:sqlite-provider"];
  const { exit, question } = ask("check waggle", ...names);
  assert.equal(exit, 3);
  assert.ok(question.tool_input.questions);
  const ready = ask(`check waggle --answer ${question.id}=notion`, ...names);
  assert.deepEqual([ready.exit, ready.load], [0, "waggle-notion:notion-provider"]);
  assert.equal(ask(`check waggle --answer ${question.id}=sqlite`, ...names).exit, 1);
});
