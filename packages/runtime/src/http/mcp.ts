import type { Running } from "@hostpack/core";
import {
  type CallToolResult,
  createMcpHandler,
  McpServer,
  ProtocolError,
  type Tool,
} from "@modelcontextprotocol/server";
import { createToolContext, type ProgressReport } from "../server/call";
import { cursorFault, INVALID_PARAMS } from "../server/protocol";
import { createToolCaller, type ToolLoaders } from "../tools/call-tool";
import { log } from "./running";
import type { HttpFacts } from "./types";

/** Answers a request that has been let in, given its parsed body and what `authorize` returned. */
export type McpEndpoint = (request: Request, body: unknown, auth: unknown) => Promise<Response>;

/** The tools on the official SDK, which speaks both protocol eras. It makes a server for each request and keeps none. */
export function createMcpEndpoint(
  facts: HttpFacts,
  running: Running,
  loadTools: () => Promise<ToolLoaders>,
): McpEndpoint {
  const tools = facts.tools as Tool[];
  const toolsByName = new Map(tools.map((tool) => [tool.name, tool]));
  const callTool = createToolCaller({ loadTools, wrappedOutputs: facts.wrappedOutputs });

  function createServer(auth: unknown): McpServer {
    const mcp = new McpServer({ name: facts.server, version: facts.version }, { instructions: facts.instructions });
    // The SDK checks `Mcp-Param-*` headers against this. Our schemas come from the build, not from `registerTool`.
    mcp.toolInputSchemaJson = (name) => toolsByName.get(name)?.inputSchema;
    mcp.server.registerCapabilities({ tools: {} });
    mcp.server.setRequestHandler("tools/list", ({ params }) => {
      const fault = cursorFault(params);
      if (fault) throw new ProtocolError(INVALID_PARAMS, fault);
      return { tools };
    });
    mcp.server.setRequestHandler("tools/call", async ({ params: { name, arguments: input = {} } }, { mcpReq }) => {
      if (!toolsByName.has(name)) throw new ProtocolError(INVALID_PARAMS, `Unknown tool: ${name}`);
      const progressToken = mcpReq._meta?.progressToken;
      const report =
        progressToken === undefined
          ? undefined
          : (progress: ProgressReport): void =>
              // It fails only when the client has gone.
              void mcpReq
                .notify({ method: "notifications/progress", params: { progressToken, ...progress } })
                .catch(() => {});
      let answered = false;
      const call = {
        signal: mcpReq.signal,
        get over(): boolean {
          return answered || mcpReq.signal.aborted;
        },
      };
      const context = Object.assign(createToolContext(running, call, undefined, report, auth), { log });
      const result = await callTool(name, input, context, call);
      answered = true;
      return result as CallToolResult;
    });
    return mcp;
  }

  const handler = createMcpHandler(({ authInfo }) => createServer(authInfo?.extra?.auth));
  return (request, parsedBody, auth) =>
    handler.fetch(request, { parsedBody, authInfo: { token: "", clientId: "", scopes: [], extra: { auth } } });
}
