// A client that shows every message, so that tests see the protocol itself. tests/live uses the official one.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { hostsense } from "./index.js";

export const HANDSHAKE = "2025-11-25";
export const STATELESS = "2026-07-28";

export class Client {
  #server;
  #lines;
  #exit;
  #meta;
  lastId = 0;

  /** Starts `hostsense mcp` in `home`, and introduces itself as a client that shows forms. */
  static async connect(t, home, { flags = [], protocol = HANDSHAKE, name = "claude-code" } = {}) {
    const client = new Client(t, home, flags);
    const [clientInfo, capabilities] = [{ name, version: "2.1.200" }, { elicitation: { form: {} } }];
    if (protocol === STATELESS) {
      const fields = Object.entries({ protocolVersion: protocol, clientInfo, clientCapabilities: capabilities });
      client.#meta = Object.fromEntries(fields.map(([key, value]) => [`io.modelcontextprotocol/${key}`, value]));
    } else {
      await client.request("initialize", { protocolVersion: protocol, clientInfo, capabilities });
      client.send({ method: "notifications/initialized" });
    }
    return client;
  }

  constructor(t, home, flags) {
    const [program, ...args] = hostsense("mcp", ...flags);
    const options = { cwd: home, env: { HOME: home, PATH: home }, detached: true, stdio: ["pipe", "pipe", "inherit"] };
    this.#server = spawn(program, args, options);
    this.#exit = once(this.#server, "exit");
    this.#lines = createInterface(this.#server.stdout)[Symbol.asyncIterator]();
    t.after(() => this.#server.kill());
  }

  write(line) {
    this.#server.stdin.write(`${line}\n`);
  }

  send(message) {
    this.write(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }

  async receive() {
    return JSON.parse((await this.#lines.next()).value);
  }

  /** The next message, which may be the server's own request. */
  request(method, params = {}) {
    this.send({ id: ++this.lastId, method, params: { ...params, _meta: this.#meta } });
    return this.receive();
  }

  begin(name, args = {}, more = {}) {
    return this.request("tools/call", { name, arguments: args, ...more });
  }

  async call(name, args) {
    return report(await this.begin(name, args));
  }

  /** Makes a call that opens a form, and gives that `reply`. */
  async callWithForm(name, args, reply) {
    const first = await this.begin(name, args);
    if (!this.#meta) {
      assert.equal(first.method, "elicitation/create");
      this.send({ id: first.id, result: reply });
      return { form: first.params, report: report(await this.receive()) };
    }
    const { inputRequests, requestState } = first.result;
    const [[key, { params }]] = Object.entries(inputRequests);
    const second = await this.begin(name, args, { requestState, inputResponses: { [key]: reply } });
    return { form: params, report: report(second) };
  }

  /** The server's exit code. */
  async hangUp() {
    this.#server.stdin.end();
    return (await this.#exit)[0];
  }
}

export function report(response) {
  const { isError, content, structuredContent } = response.result ?? {};
  assert.equal(isError, false, JSON.stringify(response));
  assert.deepEqual(JSON.parse(content[0].text), structuredContent);
  return structuredContent;
}
