// `hostsense mcp`: the transport of the component's tools, on standard input and output.
import {
  type CallToolRequest,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type InputRequiredResult,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { HostsenseError } from "../error.js";
import { limits } from "../grants.js";
import { type Flags, Tools } from "./tools.js";

/** The package's version, which the build fills in. */
declare const VERSION: string;
/** The key of the one input request. */
const FORM = "form";
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const WARNING_LENGTH = 200;

/** Serves one client until it closes standard input. */
export function serve(flags: Flags): void {
  const tools = new Tools(flags);
  if (process.stdin.isTTY) console.error("Waiting for an MCP client on standard input. Press Ctrl-C to leave.");
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: limits.input_bytes });
  // The SDK answers no malformed message, so this is the only sign of one.
  const onerror = (error: Error) =>
    console.error(`warning: ${error.message.replace(/\s+/g, " ").slice(0, WARNING_LENGTH)}`);
  serveStdio(() => createServer(tools), { transport, onerror });
}

function createServer(tools: Tools): Server {
  const definitions: Tool[] = JSON.parse(tools.server.tools);
  const options = { capabilities: { tools: {} }, instructions: tools.server.instructions };
  const server = new Server({ name: "hostsense", version: VERSION }, options);
  server.setRequestHandler("tools/list", () => ({ tools: definitions }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    if (!definitions.some(({ name }) => name === params.name)) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `no tool is named ${JSON.stringify(params.name)}`);
    }
    try {
      return await callTool(tools, server, params, context);
    } catch (error) {
      if (!(error instanceof HostsenseError)) throw error;
      return { content: [{ type: "text", text: `${error.message} (${error.hint})` }], isError: true };
    }
  });
  return server;
}

async function callTool(
  tools: Tools,
  server: Server,
  params: CallToolRequest["params"],
  { mcpReq }: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  // From protocol 2026-07-28 each request says who sends it, and a server sends no requests of its own.
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const isStateless = PROTOCOL_VERSION_META_KEY in envelope;
  const info = isStateless ? (envelope[CLIENT_INFO_META_KEY] as object | undefined) : server.getClientVersion();
  const capabilities = isStateless ? envelope[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities();
  const isSecondCall = mcpReq.requestState() !== undefined || mcpReq.inputResponses !== undefined;
  const request = {
    name: params.name,
    arguments: JSON.stringify(params.arguments ?? {}),
    client: JSON.stringify({ name: "", version: "", ...info, capabilities: capabilities ?? {} }),
    protocol: String(envelope[PROTOCOL_VERSION_META_KEY] ?? server.getNegotiatedProtocolVersion()),
    formResult: isSecondCall ? JSON.stringify(mcpReq.inputResponses?.[FORM] ?? {}) : undefined,
  };
  const reply = tools.call(request);
  if (reply.form === undefined) return JSON.parse(reply.toolResult);

  const form = { method: "elicitation/create", params: JSON.parse(reply.form) } as const;
  // The state holds nothing to trust. It marks the second call, even one that brings no response.
  if (isStateless) return { resultType: "input_required", inputRequests: { [FORM]: form }, requestState: "asked" };
  const timeout = Math.min(tools.server.formSeconds * 1000, LONGEST_TIMER_MS);
  const result = await mcpReq.send(form, { timeout, signal: mcpReq.signal }).catch(() => ({}));
  return JSON.parse(tools.call({ ...request, formResult: JSON.stringify(result) }).toolResult);
}
