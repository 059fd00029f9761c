// The component's MCP tools, for one connection.
import type { Reply, Server, ToolCall } from "../../generated/interfaces/hostsense-extended-mcp.js";
import { call } from "../component.js";
import { machine } from "../node/machine.js";
import { type Permits, records } from "../permits.js";

/** The options of the `mcp` handoff. */
export type Flags = [name: string, value: string][];

export class Tools {
  readonly server: Server;
  private memory = "";

  constructor(private readonly flags: Flags) {
    const named = flags.map(([, value]) => value);
    this.server = call(machine, permits(flags, named), ({ mcp }) => mcp.start(flags));
  }

  call(request: ToolCall): Reply {
    const granted = callPermits(this.flags, JSON.parse(request.arguments).profile);
    const reply = call(machine, granted, ({ mcp }) => mcp.call(this.server.setup, this.memory, request));
    this.memory = reply.memory;
    return reply;
  }
}

/** A model chooses `profile`, so it is read, but its commands run only if it was named at the start. */
export function callPermits(flags: Flags, profile: unknown): Permits {
  if (typeof profile !== "string") return permits(flags, []);
  const run = valuesOf("allow-run", flags).length > 0 && valuesOf("profile", flags).includes(profile);
  return { ...permits(flags, [profile]), run };
}

function permits(flags: Flags, inputs: string[]): Permits {
  return { inputs, refusesStreams: true, records: records(valuesOf("deny", flags), false) };
}

function valuesOf(name: string, flags: Flags): string[] {
  return flags.filter(([flag]) => flag === name).map(([, value]) => value);
}
