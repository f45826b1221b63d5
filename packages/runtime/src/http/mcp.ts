import { isObject, type Questions, type Running, type ToolContext } from "@hostpack/core";
import {
  type CallToolResult,
  createMcpHandler,
  type JSONRPCMessage,
  McpServer,
  ProtocolError,
  type Tool,
} from "@modelcontextprotocol/server";
import { createDesk, showsForms } from "../questions/desk";
import { readResource } from "../resources/read-resource";
import { type CallState, createToolContext, type ProgressReport } from "../server/call";
import { cursorFault, INVALID_PARAMS, META, type Refuse } from "../server/protocol";
import { createToolCaller, type ToolLoaders } from "../tools/call-tool";
import { log } from "./running";
import type { HttpFacts } from "./types";

/** Answers a request that has been let in, given its parsed body and what `authorize` returned. */
export type McpEndpoint = (request: Request, body: unknown, auth: unknown) => Promise<Response>;

/** What is known of a request before the SDK reads it. */
interface Visit {
  auth: unknown;
  caller?: string;
  /** In the older era: the client's `initialize` said that it shows forms. */
  showsForms: boolean;
}

/** An older client says once what it can do, and this server keeps no sessions. The id that it sends back carries that. */
const SESSION_HEADER = "mcp-session-id";
const SHOWS_FORMS = "forms-";

const refuse: Refuse = (code, message, data) => {
  throw new ProtocolError(code, message, data);
};

function onePage<List>(list: List): (request: { params?: { cursor?: unknown } }) => List {
  return ({ params }) => {
    const fault = cursorFault(params);
    return fault ? refuse(INVALID_PARAMS, fault) : list;
  };
}

/** The tools on the official SDK, which speaks both protocol eras. It makes a server for each request and keeps none. */
export function createMcpEndpoint(
  facts: HttpFacts,
  running: Running,
  loadTools: () => Promise<ToolLoaders>,
): McpEndpoint {
  const tools = facts.tools as Tool[];
  const toolsByName = new Map(tools.map((tool) => [tool.name, tool]));
  const callTool = createToolCaller({ loadTools, wrappedOutputs: facts.wrappedOutputs });
  const desk = facts.asks ? createDesk(refuse) : undefined;

  function contextOf({ auth }: Visit, call: CallState, report?: (progress: ProgressReport) => void): ToolContext {
    return Object.assign(createToolContext(running, call, undefined, report, auth), { log });
  }

  function addTools({ server }: McpServer, visit: Visit): void {
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler("tools/list", onePage({ tools }));
    server.setRequestHandler("tools/call", async ({ params: { name, arguments: input = {} } }, { mcpReq }) => {
      if (!toolsByName.has(name)) refuse(INVALID_PARAMS, `Unknown tool: ${name}`);
      // Past the SDK, which would await the response in this request's server. Sending fails only when the client has gone.
      const send = (message: object): void =>
        void server.transport
          ?.send({ jsonrpc: "2.0", ...message } as JSONRPCMessage, { relatedRequestId: mcpReq.id })
          .catch(() => {});
      const { signal, inputResponses, envelope } = mcpReq;
      const progressToken = mcpReq._meta?.progressToken;
      const report =
        progressToken === undefined
          ? undefined
          : (progress: ProgressReport): void =>
              send({ method: "notifications/progress", params: { progressToken, ...progress } });
      const start = (run: CallState, reportTo: typeof report, questions?: Questions): Promise<object> =>
        callTool(name, input, Object.assign(contextOf(visit, run, reportTo), questions), run);
      if (desk) {
        const params = { name, arguments: input, inputResponses, requestState: mcpReq.requestState() };
        const declared = Object(envelope)[`${META}clientCapabilities`];
        const capabilities = declared ?? (visit.showsForms && { elicitation: {} });
        const leg = { params, modern: !!declared, capabilities, caller: visit.caller, signal, report, send };
        return (await desk.call(leg, start)) as CallToolResult;
      }
      let answered = false;
      const call = {
        signal,
        get over(): boolean {
          return answered || signal.aborted;
        },
      };
      const result = await start(call, report);
      answered = true;
      return result as CallToolResult;
    });
  }

  function addResources({ server }: McpServer, visit: Visit): void {
    const { resources, resourceTemplates = [] } = facts;
    if (!resources) return;
    server.registerCapabilities({ resources: {} });
    server.setRequestHandler("resources/list", onePage({ resources }));
    server.setRequestHandler("resources/templates/list", onePage({ resourceTemplates }));
    server.setRequestHandler("resources/read", async ({ params: { uri } }, { mcpReq: { signal } }) => {
      const reading = await readResource({ listing: facts, loadTools }, uri, contextOf(visit, { signal, over: false }));
      return "error" in reading ? refuse(reading.error.code, reading.error.message, reading.error.data) : reading;
    });
  }

  const handler = createMcpHandler(({ authInfo }) => {
    const visit = authInfo?.extra?.visit as Visit;
    const mcp = new McpServer({ name: facts.server, version: facts.version }, { instructions: facts.instructions });
    // The SDK checks `Mcp-Param-*` headers against this. Our schemas come from the build, not from `registerTool`.
    mcp.toolInputSchemaJson = (name) => toolsByName.get(name)?.inputSchema;
    addTools(mcp, visit);
    addResources(mcp, visit);
    return mcp;
  });

  return async (request, parsedBody, auth) => {
    const { headers } = request;
    const caller = headers.get("authorization") ?? undefined;
    const message = isObject(parsedBody) ? parsedBody : {};
    if (!message.method && desk?.receive(message, caller)) return new Response(null, { status: 202 });
    const visit: Visit = { auth, caller, showsForms: !!headers.get(SESSION_HEADER)?.startsWith(SHOWS_FORMS) };
    const authInfo = { token: "", clientId: "", scopes: [], extra: { visit } };
    const response = await handler.fetch(request, { parsedBody, authInfo });
    if (desk && message.method === "initialize" && showsForms(Object(message.params).capabilities))
      response.headers.set(SESSION_HEADER, SHOWS_FORMS + crypto.randomUUID());
    return response;
  };
}
