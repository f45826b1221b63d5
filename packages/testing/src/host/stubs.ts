/**
 * A stand-in for a remote MCP server. A tool is its fixed answer, or a function that gives the answer.
 * @example const stubs = { tracker: { tools: { find: ({ id }) => `Ticket ${id} is open.` } } };
 */
export interface McpStub {
  instructions?: string;
  tools: Record<string, StubAnswer | { description?: string; inputSchema?: object; run: StubAnswer }>;
}

type StubAnswer = string | ((input: Record<string, unknown>) => string | Promise<string>);

/**
 * One call that a stub received.
 * @example expect(run.stubCalls).toMatchObject([{ server: "tracker", tool: "find", input: { id: 7 } }]);
 */
export interface StubCall {
  server: string;
  tool: string;
  input: Record<string, unknown>;
  headers: Record<string, string | string[] | undefined>;
}

interface RpcRequest {
  id?: string | number;
  method?: string;
  params?: { protocolVersion?: string; name?: string; arguments?: Record<string, unknown> };
}

type OnCall = (tool: string, input: Record<string, unknown>) => void;

async function callTool(stub: McpStub, name: string, input: Record<string, unknown>): Promise<object> {
  try {
    const tool = stub.tools[name];
    if (tool === undefined) throw new Error(`The stub has no tool "${name}".`);
    const answer = typeof tool === "object" ? tool.run : tool;
    return { content: [{ type: "text", text: typeof answer === "string" ? answer : await answer(input) }] };
  } catch (error) {
    return { isError: true, content: [{ type: "text", text: error instanceof Error ? error.message : String(error) }] };
  }
}

/** Answers one MCP message; a notification gets no answer. */
export async function answerStub(stub: McpStub, message: unknown, onCall: OnCall): Promise<object | undefined> {
  const { id, method, params = {} } = message as RpcRequest;
  if (id === undefined) return undefined;
  const answer = (result: object): object => ({ jsonrpc: "2.0", id, result });
  switch (method) {
    case "initialize":
      return answer({
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "stub", version: "1.0.0" },
        instructions: stub.instructions,
      });
    case "ping":
      return answer({});
    case "tools/list":
      return answer({
        tools: Object.entries(stub.tools).map(([name, tool]) => {
          const { description = name, inputSchema = { type: "object" } } = typeof tool === "object" ? tool : {};
          return { name, description, inputSchema };
        }),
      });
    case "tools/call":
      onCall(params.name ?? "", params.arguments ?? {});
      return answer(await callTool(stub, params.name ?? "", params.arguments ?? {}));
    default:
      return { jsonrpc: "2.0", id, error: { code: -32601, message: "Method not found" } };
  }
}
