/**
 * One piece of text in a request to the model.
 * @example const context = run.requests[0].messages.filter(({ role }) => role === "system");
 */
export interface ModelMessage {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
  /** On a tool's result: the call that it answers. */
  callId?: string;
  /** On a tool's result, where the wire format has such a flag. */
  isError?: boolean;
}

/**
 * A skill or an agent in the list that the model chooses from.
 * @example expect(run.offered.skills).toContainEqual(expect.objectContaining({ name: "hello" }));
 */
export interface OfferedPart {
  /** The name without the plugin's prefix. */
  name: string;
  /** The name as this host spells it. */
  id: string;
  /** Where the listing tells. */
  plugin?: string;
  /** False for the host's own, and the project's. */
  fromPlugin: boolean;
  /** Its entry in the list, exactly as the model got it. */
  listing: string;
  /** A skill's file, where the model has to read it by itself. */
  path?: string;
}

/**
 * A tool that the model was told of.
 * @example const schema = run.offered.tools.find(({ name }) => name.endsWith("stamp"))?.inputSchema;
 */
export interface OfferedTool {
  /** As this host spells it. */
  name: string;
  namespace?: string;
  /** The model has to search for it first. Until it has, there is no description or schema. */
  deferred: boolean;
  description?: string;
  inputSchema?: unknown;
}

/**
 * Everything that the model could choose from.
 * @example expect(run.offered.servers[0].instructions).toContain("Stamps");
 */
export interface Offered {
  skills: OfferedPart[];
  agents: OfferedPart[];
  tools: OfferedTool[];
  /** The MCP servers that the host introduces to the model, with as much of their instructions as it passes on. */
  servers: { name: string; instructions: string }[];
}

/** A request to the model, in terms common to all wire formats. */
export interface ParsedRequest {
  /** A `side` request is one that the host makes for itself, such as for a title or a prompt hook. */
  purpose: "turn" | "compaction" | "side";
  /** Tells one subagent from another. Absent in the main loop. */
  agent?: string;
  messages: ModelMessage[];
  offered: Offered;
}

export interface ModelCall {
  name: string;
  namespace?: string;
  input: unknown;
  /** Report a full context window with this call, so that the host compacts. */
  fillsContext?: boolean;
}

export type Reply = { id: string; text: string } | { id: string; call: ModelCall };

export interface CallResult {
  id: string;
  call: ModelCall;
  output: string;
  isError: boolean;
}
