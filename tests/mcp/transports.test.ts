import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import Ajv from "ajv/dist/2020";
import { beforeAll, describe, expect, test } from "vitest";
import { buildProject, tempFolder } from "../support/project";
import { ERAS, httpEntry, INITIALIZE, LEGACY, MODERN, startHttp, startStdio, stdioEntry } from "./connect";
import { TOOLS } from "./fixture";
import { expectValid, schemaErrors } from "./schemas";

let dist: string;
let stdio: ReturnType<typeof startStdio>;
let http: Awaited<ReturnType<typeof startHttp>>;

beforeAll(async () => {
  ({ dist } = await buildProject(TOOLS));
  stdio = startStdio(dist);
  http = await startHttp([httpEntry(dist)]);
});

const text = (value: string) => ({ content: [{ type: "text", text: value }] });
const failure = (pattern: RegExp) => ({
  isError: true,
  content: [{ type: "text", text: expect.stringMatching(pattern) }],
});
const structured = (value: object) => ({ ...text(JSON.stringify(value)), structuredContent: value });
const tree = { name: "a", children: [{ name: "b", children: [] }] };

const CALLS: [name: string, input: object | undefined, result: object][] = [
  ["echo", undefined, text("hi")],
  ["echo", { text: "é\n\u2028😀" }, text("é\n\u2028😀")],
  ["echo", { text: 1 }, failure(/Wrong arguments for echo\. text: .*string/)],
  ...["sum4", "summini", "sum3"].flatMap((name) => [
    [name, { a: 1, b: 2, extra: true }, structured({ sum: 3 })],
    [name, { a: "1" }, failure(/a: .*number.*; b: /)],
  ]),
  ...["4", "3"].flatMap((zod) => [
    [`union${zod}`, { fullName: "Ada" }, text('{"fullName":"Ada"}')],
    [`union${zod}`, {}, failure(/id: .*; or fullName: /)],
    [`pair${zod}`, {}, structured({ pair: ["a", 1], row: ["b", 2, 3] })],
    [`tree${zod}`, { tree }, structured({ result: [tree] })],
  ]),
  ["maybe", {}, structured({})],
  [
    "blocks",
    {},
    {
      content: [
        { type: "text", text: "Look:" },
        { type: "image", data: "AQID", mimeType: "image/png" },
        { type: "resource", resource: { uri: "kit://a", blob: "AQID" } },
        { type: "resource_link", uri: "kit://b", name: "b" },
      ],
    },
  ],
  ...[
    7,
    { type: "video" },
    { type: "constructor" },
    { type: "text" },
    { type: "image", data: "AQID" },
    { type: "image", data: "data:image/png;base64,AQID", mimeType: "image/png" },
    { type: "resource", resource: { uri: "kit://a" } },
  ].map((block) => ["badblock", { block }, failure(/The tool badblock failed: content\(\)/)]),
  ["badoutput", {}, failure(/does not match its output schema\. n: /)],
  ["bigint", {}, failure(/The tool bigint failed: .*BigInt/)],
  ["nothing", {}, failure(/neither text nor content/)],
  ["expected", {}, failure(/^Error: No such note\. List them first\.$/)],
  ["throws", {}, failure(/^Error: The tool throws failed: Boom \(tools\/throws\.ts:2\)$/)],
  ["exits", {}, failure(/it called process\.exit/)],
  ["stray", {}, text("done")],
  ["noisy", {}, text("quiet")],
  ["where", {}, text('{"host":"unknown","data":true,"note":"a note"}')],
  ["names", {}, text("Call echo (on the MCP server kit).")],
];

describe.each(ERAS)("stdio and HTTP answer alike in %s", (era) => {
  async function both(method: string, params = {}) {
    const exchanges = [await stdio.exchange(method, params, era), await http.exchange(method, params, era)];
    for (const message of exchanges.flat()) expectValid(era, method, message);
    return exchanges.map((messages) => messages.map(({ id: _id, ...rest }) => rest));
  }
  async function same(method: string, params = {}) {
    const [overStdio, overHttp] = await both(method, params);
    expect(overHttp).toEqual(overStdio);
    return overStdio;
  }

  test("the opening", async () => {
    for (const [{ result }] of await (era === MODERN ? both("server/discover") : both("initialize", INITIALIZE))) {
      expect(result.capabilities).toEqual({ tools: {} });
      expect(result.instructions).toMatch(/^A test plugin\. Tools: badblock, /);
      expect(result.supportedVersions?.[0] ?? result.protocolVersion).toBe(era);
      expect(result.serverInfo ?? result._meta["io.modelcontextprotocol/serverInfo"]).toEqual({
        name: "kit",
        version: "1.0.0",
      });
    }
  });

  test("the list, with annotations from effect and a usable schema for every kind of input", async () => {
    const [{ result }] = await same("tools/list");
    const tools = Object.fromEntries(result.tools.map((tool) => [tool.name, tool]));
    expect(tools.sum3.annotations).toEqual({ readOnlyHint: true, destructiveHint: false, openWorldHint: true });
    expect(tools.sum4.annotations).toMatchObject({ readOnlyHint: false, destructiveHint: false, idempotentHint: true });
    expect(tools.summini.annotations).toEqual({ readOnlyHint: false, destructiveHint: true, openWorldHint: false });
    for (const [name, input, expected] of CALLS.filter(([name]) => name !== "badblock")) {
      const refused = expected.content[0].text?.sample && /echo|sum|union/.test(name);
      const ajv = new Ajv({ strict: false });
      expect(ajv.validate(tools[name].inputSchema, input ?? {}), name).toBe(!refused);
      if (expected.structuredContent)
        expect(ajv.validate(tools[name].outputSchema, expected.structuredContent), name).toBe(true);
    }
  });

  test.each(CALLS)("%s with %j", async (name, input, expected) => {
    const [{ result }] = await same("tools/call", { name, arguments: input });
    const { resultType, _meta, ...fields } = result;
    expect(fields).toEqual(expected);
    expect(resultType).toBe(era === MODERN ? "complete" : undefined);
  });

  test("progress rises, comes only when asked for, and stops with the answer", async () => {
    const messages = await same("tools/call", { name: "steps", _meta: { progressToken: 0 } });
    expect(messages.map(({ params }) => params)).toEqual([
      { progressToken: 0, progress: 1, total: 2, message: "step" },
      { progressToken: 0, progress: 2, total: 2, message: "step" },
      undefined,
    ]);
    expect(await same("tools/call", { name: "work", arguments: { n: 1, wait: 20 } })).toHaveLength(1);
    expect(await same("tools/call", { name: "steps" })).toHaveLength(1);
  });

  test.each([
    ["tools/call", { name: "missing" }, -32602],
    ["tools/call", { name: "constructor" }, -32602],
    ["tools/call", { name: "echo", arguments: [] }, -32602],
    ["tools/call", {}, -32602],
    ["resources/list", {}, -32601],
    ["no/such", {}, -32601],
    ["ping", {}, era === MODERN ? -32601 : undefined],
  ])("%s with %j has the error %s", async (method, params, code) => {
    expect((await both(method, params)).map(([{ error }]) => error?.code)).toEqual([code, code]);
  });
});

test("the schema check can fail", () => {
  expect(schemaErrors(LEGACY, "CallToolResult", { content: [{ type: "text" }] })).not.toEqual([]);
});

describe.each(["stdio", "HTTP"])("over %s", (transport) => {
  const info = { name: "test", version: "1.0.0" };
  test.each([
    ["1.x", undefined, undefined],
    ["2.x", undefined, LEGACY],
    ["2.x", { mode: "auto" }, MODERN],
    ["2.x", { mode: { pin: MODERN } }, MODERN],
  ])("the %s SDK client lists and calls the tools, negotiating %j", async (sdk, versionNegotiation, era) => {
    const [client, Stdio, Http] =
      sdk === "1.x"
        ? [new Client1(info), Stdio1, Http1]
        : [new Client(info, { versionNegotiation }), StdioClientTransport, StreamableHTTPClientTransport];
    const launch = {
      command: process.execPath,
      args: [stdioEntry(dist)],
      env: { HOME: tempFolder() },
      stderr: "ignore",
    };
    await client.connect(transport === "stdio" ? new Stdio(launch) : new Http(new URL(http.url)));
    try {
      expect(client.getNegotiatedProtocolVersion?.()).toBe(era);
      expect((await client.listTools()).tools.map(({ name }) => name)).toContain("sum3");
      // Having listed them, a client checks each result against the tool's output schema.
      for (const [name, input, expected] of CALLS)
        expect(await client.callTool({ name, arguments: input }), name).toMatchObject(expected);
    } finally {
      await client.close();
    }
  });
});

test.each(ERAS)("a cursor that the server never gave out is an invalid parameter, in %s", async (era) => {
  for (const server of [stdio, http])
    expect((await server.ask("tools/list", { cursor: "page-2" }, era)).error.code).toBe(-32602);
});
