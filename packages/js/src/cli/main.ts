// The `hostsense` command. The component parses the arguments and renders the answer; this writes it out.
import type { Handoff } from "../../generated/interfaces/hostsense-detect-command.js";
import { HostsenseError } from "../error.js";
import { exportsVariable } from "../grants.js";
import { builtin, fs } from "../node/builtins.js";
import { cause, errorCode, isTerminal, withFile, writeAll } from "../node/io.js";
import { machine } from "../node/machine.js";
import { mayBeCommand } from "../permits.js";
import { isMarked, mark } from "./markers.js";
import { quote } from "./quote.js";
import { replace } from "./replace.js";
import { run } from "./run.js";

const STDOUT = 1;
const STDERR = 2;
const WRONG_CALL = 2;
const OLDEST_NODE = 20;
// For a short run: validate only the functions that are called, and optimise only in a long one, since exit would
// wait for the optimiser. The library leaves the engine of its embedder alone.
const ENGINE_FLAGS = "--wasm-lazy-validation --wasm-tiering-budget=200000000";

const host = {
  ...machine,
  markers: { mark, isMarked },
  packing: {
    ownProgram: () => ({ name: "hostsense.mjs", bytes: fs.readFileSync(new URL(import.meta.url)) }),
    writeFile: replace,
  },
};

function write(descriptor: number, text: string): void {
  if (!text) return;
  try {
    // A Windows console takes UTF-8 only through Node's stream.
    if (process.platform === "win32") (descriptor === STDOUT ? process.stdout : process.stderr).write(text);
    else writeAll(descriptor, text);
  } catch (error) {
    const readerLeft = errorCode(error) === "EPIPE" || errorCode(error) === "ECONNRESET";
    if (descriptor === STDOUT && !readerLeft) throw new Error(`cannot write to standard output: ${cause(error)}`);
  }
}

function appendExports(lines: string): void {
  const path = process.env[exportsVariable];
  if (!path || !lines) return;
  const { O_APPEND, O_CREAT, O_WRONLY } = fs.constants;
  try {
    withFile(path, (descriptor) => fs.writeFileSync(descriptor, lines), O_WRONLY | O_APPEND | O_CREAT);
  } catch (error) {
    write(STDERR, `warning: cannot append to ${quote(path)}, which ${exportsVariable} names: ${cause(error)}\n`);
  }
}

/** The server and its SDK are a file of their own, so that no other command pays for loading them. */
async function carryOut({ command, options }: Handoff): Promise<void> {
  const server = new URL("hostsense-mcp.js", import.meta.url);
  if (command !== "mcp" || !fs.existsSync(server)) {
    const hint = "use the native command, or the one that the npm package installs";
    throw new HostsenseError("usage", `\`${command}\` is not part of a packed script`, hint);
  }
  const { serve }: typeof import("../mcp/index.js") = await import(server.href);
  serve(options);
}

function json(value: object): string {
  return `${JSON.stringify({ schema: 1, ...value }, null, 2)}\n`;
}

/** By name, because the server's file has its own copy of the class. */
function isOurs(error: unknown): error is HostsenseError {
  return error instanceof Error && error.name === "HostsenseError";
}

function complain(error: unknown, asJson: boolean): void {
  const { kind, message, hint } = isOurs(error) ? error : explain(error);
  if (asJson && kind === "sandbox" && isOurs(error))
    write(STDOUT, json({ error: { kind, message, hint }, warnings: [] }));
  else write(STDERR, `error: ${message}${hint ? `\n hint: ${hint}` : ""}\n`);
}

function explain(error: unknown): HostsenseError {
  const tooOld = Number.parseInt(process.versions.node, 10) < OLDEST_NODE;
  const hint = tooOld ? `this is Node ${process.versions.node}; install Node ${OLDEST_NODE} or later` : null;
  return new HostsenseError("sandbox", cause(error), hint);
}

async function main(args: string[]): Promise<number> {
  try {
    builtin("node:v8").setFlagsFromString(ENGINE_FLAGS);
    const outcome = run(host, args, isTerminal(STDOUT));
    write(STDERR, outcome.stderr);
    write(STDOUT, outcome.stdout);
    appendExports(outcome.exports);
    if (outcome.handoff) await carryOut(outcome.handoff);
    return outcome.code;
  } catch (error) {
    const isHook = mayBeCommand("hook", args);
    complain(error, !isHook && args.includes("--json"));
    // An agent reads exit code 2 from a hook as a veto.
    return isHook ? 0 : WRONG_CALL;
  }
}

process.exitCode = await main(process.argv.slice(2));
