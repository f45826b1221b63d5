import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { answerStub, type McpStub, type StubCall } from "./stubs";

/** Gives the event stream that answers a request to the model, or undefined when it is not such a request. */
export type ModelHandler = (path: string, headers: IncomingHttpHeaders, body: unknown) => Promise<string | undefined>;

/** A sandbox's one port: the scripted model, the MCP stubs, and a proxy that refuses everything. */
export interface LoopbackServer {
  url: string;
  model: ModelHandler | undefined;
  refused: string[];
  stubCalls: StubCall[];
  /** Returns the stub's URL. */
  addStub(name: string, stub: McpStub): string;
  close(): void;
}

export async function startServer(): Promise<LoopbackServer> {
  const stubs = new Map<string, { name: string; stub: McpStub }>();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { url = "", method, headers } = request;
    if (!url.startsWith("/")) {
      state.refused.push(url);
      return response.writeHead(403).end("hostpack/testing keeps this run off the network.\n");
    }
    const path = url.split("?")[0] ?? "";
    const entry = stubs.get(path);
    if (method !== "POST") return response.writeHead(entry ? 405 : 404).end();
    const body: unknown = JSON.parse(await text(request));
    if (entry) {
      const answer = await answerStub(entry.stub, body, (tool, input) => {
        state.stubCalls.push({ server: entry.name, tool, input, headers });
      });
      if (!answer) return response.writeHead(202).end();
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer));
    }
    const stream = await state.model?.(path, headers, body);
    if (stream === undefined) return response.writeHead(404).end();
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(stream);
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });
  server.on("connect", (request, socket) => {
    state.refused.push(request.url ?? "");
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n", () => socket.destroy());
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();

  const state: LoopbackServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    model: undefined,
    refused: [],
    stubCalls: [],
    addStub(name, stub) {
      const path = `/stubs/${stubs.size}/mcp`;
      stubs.set(path, { name, stub });
      return state.url + path;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return state;
}
