import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse, print } from "@bytecodealliance/jco";
import { transpileBytes } from "@bytecodealliance/jco-transpile";
import { detect } from "../dist/index.js";
import cores from "../generated/cores.js";
import { meter } from "../scripts/meter.js";
import { grants, repository, scratch } from "./support/index.js";
import { imports } from "./support/internals.js";

const GREEDY = `(module
  (memory 1)
  (func (export "count") (param $to i32) (result i32) (local $at i32)
    (loop (br_if 0 (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 1))) (local.get $to))))
    (local.get $at))
  (func (export "skip") (param $times i32)
    (loop
      (block (br 0) ${"(drop (i32.const 0))".repeat(1000)})
      (br_if 0 (local.tee $times (i32.sub (local.get $times) (i32.const 1))))))
  (func (export "spin") (loop (br 0)))
  (func $fork (export "fork") (param $depth i32)
    (if (local.get $depth) (then
      (call $fork (i32.sub (local.get $depth) (i32.const 1)))
      (call $fork (i32.sub (local.get $depth) (i32.const 1))))))
  (func (export "grow") (param i32) (result i32) (memory.grow (local.get 0))))`;

test("a metered module works within its fuel and memory, and no further", async () => {
  const module = new WebAssembly.Module(await meter(await parse(GREEDY), { fuel: 100_000, memory_bytes: 4 * 65536 }));
  const fresh = () => new WebAssembly.Instance(module).exports;
  assert.equal(fresh().count(5000), 5000);
  assert.doesNotThrow(() => fresh().skip(5000), "code that is jumped over costs nothing");
  assert.throws(() => fresh().count(20_000), WebAssembly.RuntimeError);
  assert.throws(() => fresh().spin(), WebAssembly.RuntimeError);
  assert.throws(() => fresh().fork(60), WebAssembly.RuntimeError);
  assert.equal(fresh().grow(3), 1);
  assert.equal(fresh().grow(4), -1);
});

test("the shipped guest carries the limits of grants.json", async () => {
  const text = await print(Buffer.from(cores["bindings.core.wasm"], "base64"));
  const count = (pattern) => text.match(pattern).length;
  assert.equal(Number(/\(memory \(;0;\) \d+ (\d+)\)/.exec(text)[1]) * 65536, grants.limits.memory_bytes);
  assert.equal(Number(/\(global \$fuel .* i64\.const (\d+)\)/.exec(text)[1]), grants.limits.fuel);
  // A loop that starts with another loop is paid for there.
  const paid = /^ +loop\b.*\n(?=( +(block|loop)\b.*\n)* +i64\.const \d+\n +call \$spend-fuel)/gm;
  assert.equal(count(paid), count(/^ +loop\b/gm));
});

test("a guest that runs out of memory gives an error, and the next call works", () => {
  const host = { env: new Proxy({}, { get: () => "x".repeat(grants.limits.memory_bytes) }) };
  assert.throws(() => detect({ host, deny: ["fs", "process"] }), { name: "HostsenseError", kind: "sandbox" });
  assert.equal(detect({ snapshot: { schema: 1 } }).agent, null);
});

test("the raw component also runs through the newest jco", async (t) => {
  const component = readFileSync(join(repository, "host/component/hostsense.wasm"));
  const { files } = await transpileBytes(component, { name: "guest", instantiation: "sync" });
  const { instantiate } = await import(join(scratch(t, { "guest.mjs": files["guest.js"] }), "guest.mjs"));
  const given = imports({ env: { GEMINI_CLI: "1" } }, { inputs: [], probe: false });
  const { command } = instantiate((name) => new WebAssembly.Module(files[name]), given);
  assert.equal(JSON.parse(command.run(["detect", "--json"], false).stdout).agent.id, "gemini-cli");
});
