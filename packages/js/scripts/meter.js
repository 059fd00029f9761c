// JavaScript engines have no fuel or memory limit of their own, so both are written into the core module.
import { parse, print } from "@bytecodealliance/jco";

const PAGE_BYTES = 65536;
const BRANCH = /^ +(br|br_if|br_table|if|return)\b/;
/** What wasmtime does not charge for. */
const FREE = /^ +(block|loop|else|end|nop|drop|return|unreachable)\b/;

/**
 * Gives a core module a fuel budget and a ceiling on its memory. Each function entry and each turn of a loop pays
 * for the instructions that are sure to run, those up to the first branch. That is never more than wasmtime charges,
 * so a call that fits there fits here, and it adds little code. An instance traps when its budget is spent.
 *
 * @param {Uint8Array} core
 * @param {{fuel: number, memory_bytes: number}} limits
 * @returns {Promise<Uint8Array>}
 */
export async function meter(core, limits) {
  const lines = (await print(core)).trimEnd().split("\n");
  const maximum = Math.floor(limits.memory_bytes / PAGE_BYTES);
  const metered = [];
  // Backwards, so that the cost of a stretch is known on reaching its start.
  let cost = 0;
  for (const line of lines.slice(0, -1).reverse()) {
    const instruction = /^ {4,}[a-z]/.test(line);
    const startsLoop = /^ +loop\b/.test(line);
    if (cost > 0 && (startsLoop || !instruction)) {
      metered.push(`i64.const ${cost} call $spend-fuel`);
      cost = 0;
    }
    if (BRANCH.test(line)) cost = 0;
    if (instruction && !FREE.test(line)) cost += 1;
    metered.push(line.replace(/^( {2}\(memory .*?\) \d+)( \d+)?\)$/, `$1 ${maximum})`));
  }
  return parse(`${metered.reverse().join("\n")}
    (global $fuel (mut i64) (i64.const ${limits.fuel}))
    (func $spend-fuel (param $cost i64)
      (global.set $fuel (i64.sub (global.get $fuel) (local.get $cost)))
      (if (i64.lt_s (global.get $fuel) (i64.const 0)) (then unreachable))))`);
}
