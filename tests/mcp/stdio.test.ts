import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test, vi } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { buildProject, makeProject, runProgram } from "../support/project";
import { ENVELOPE, ERAS, INITIALIZE, LEGACY, MODERN, request, startStdio, stdioEntry, textOf } from "./connect";
import { MINI, TOOLS, tool, ZOD3 } from "./fixture";
import { expectValid, schemaErrors } from "./schemas";

const MB = 2 ** 20;
const patiently = { timeout: 60_000 };
const cancel = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
let dist: string;

beforeAll(async () => {
  ({ dist } = await buildProject(TOOLS));
});

test("the server holds no library, and lists the tools without their code", async () => {
  const copy = path.join(dist, "../without-code");
  fs.cpSync(path.join(dist, "agent-plugins"), path.join(copy, "agent-plugins"), { recursive: true });
  fs.rmSync(path.join(copy, "agent-plugins/kit/server/tools.cjs"));
  expect(fs.statSync(stdioEntry(copy)).size).toBeLessThan(16_000);
  const server = startStdio(copy);
  expect((await server.ask("tools/list")).result.tools.length).toBeGreaterThan(20);
  expect((await server.ask("tools/call", { name: "echo" })).result.isError).toBe(true);
});

test("it agrees on a version, and refuses a broken envelope", async () => {
  const server = startStdio(dist);
  for (const version of [LEGACY, "2025-06-18", "2025-03-26", "2024-11-05", "1999-01-01"]) {
    const { result } = await server.ask("initialize", { ...INITIALIZE, protocolVersion: version });
    expect(result.protocolVersion).toBe(version.startsWith("1999") ? LEGACY : version);
  }
  const withMeta = (key, value) =>
    server.ask("tools/list", { _meta: { [`io.modelcontextprotocol/${key}`]: value } }, MODERN);
  const unsupported = await withMeta("protocolVersion", "2099-01-01");
  expectValid(MODERN, "tools/list", unsupported);
  expect(unsupported.error).toMatchObject({
    code: -32022,
    data: { requested: "2099-01-01", supported: expect.arrayContaining(ERAS) },
  });
  expect((await withMeta("clientCapabilities", undefined)).error.code).toBe(-32602);
});

test("it takes a batch in 2025-03-26 alone", async () => {
  const server = startStdio(dist);
  const batch = [request(1, "ping"), cancel(9), request(2, "tools/call", { name: "echo" })];
  await server.ask("initialize", { ...INITIALIZE, protocolVersion: "2025-03-26" });
  server.send(batch);
  expect((await server.answerTo(undefined)).map(({ id }) => id)).toEqual([1, 2]);
  await server.ask("initialize", INITIALIZE);
  server.send(batch);
  expect((await server.answerTo(undefined)).error.code).toBe(-32600);
});

test("a malformed line gets an error, and input may come in pieces", async () => {
  const server = startStdio(dist);
  server.write(
    '{"jsonrpc":\n\n \r\n42\n{"jsonrpc":"1.0","id":7,"method":"ping"}\n{"jsonrpc":"2.0","id":8,"result":{}}\n',
  );
  const answer = server.answerTo(1);
  for (const byte of Buffer.from(
    `${JSON.stringify(request(1, "tools/call", { name: "echo", arguments: { text: "é😀" } }))}\r\n`,
  )) {
    server.write(Uint8Array.of(byte));
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  expect(textOf(await answer)).toBe("é😀");
  expect(server.received.map(({ id, error }) => [id, error?.code])).toEqual([
    [undefined, -32700],
    [undefined, -32600],
    [7, -32600],
    [1, undefined],
  ]);
  for (const message of server.received) expectValid(LEGACY, "tools/call", message);
});

test("what a tool, its imports and its children print goes to stderr", async () => {
  const server = startStdio(dist);
  expect(textOf(await server.ask("tools/call", { name: "noisy" }))).toBe("quiet");
  server.child.stdin.end();
  await server.exited;
  expect(server.received).toHaveLength(1);
  for (const noise of ["on import", "from console", "from stdout", "from descriptor", "from child", "from log"])
    expect(server.output.stderr).toContain(`noise ${noise}`);
});

test("it exits when stdin closes, with a timer open and a call that hangs", async () => {
  const server = startStdio(dist);
  await server.ask("tools/call", { name: "timer" });
  server.send(request(1, "tools/call", { name: "hang" }));
  await vi.waitFor(() => expect(server.output.stderr).toContain("hang started"), patiently);
  server.child.stdin.end();
  expect(await server.exited).toBe(0);
  expect(server.output.stderr).toContain("hang aborted");
});

test("it answers what was piped in before stdin closed, even without a last newline", async () => {
  for (const message of [request(1, "ping"), request(1, "tools/call", { name: "echo" })]) {
    const { code, stdout } = await runProgram(process.execPath, [stdioEntry(dist)], { input: JSON.stringify(message) });
    expect([code, JSON.parse(stdout).id]).toEqual([0, 1]);
  }
});

test("it goes on when the host closes stderr, and exits when the host closes stdout", async () => {
  const server = startStdio(dist);
  server.child.stderr.destroy();
  for (const name of ["stray", "noisy"]) await server.ask("tools/call", { name });
  expect(textOf(await server.ask("tools/call", { name: "echo" }))).toBe("hi");
  server.child.stdout.destroy();
  server.send(request(1, "ping"));
  expect(await server.exited).toBe(0);
});

test("a cancelled call is aborted and gets no answer, and one cancelled in time never runs", async () => {
  const server = startStdio(dist);
  server.write(
    [request(1, "tools/call", { name: "noisy" }), cancel(1)].map((each) => `${JSON.stringify(each)}\n`).join(""),
  );
  server.send(request(2, "tools/call", { name: "hang", _meta: { progressToken: 1 } }));
  await vi.waitFor(() => expect(server.output.stderr).toContain("hang started"), patiently);
  server.send(cancel(2));
  await vi.waitFor(() => expect(server.output.stderr).toContain("hang aborted"), patiently);
  await server.ask("ping");
  expect(server.received).toHaveLength(1);
  expect(server.output.stderr).not.toContain("noise from console");
});

test("a message of 32 MB is answered whole, and one byte more is refused by name", async () => {
  const server = startStdio(dist);
  const line = (text: string) => JSON.stringify(request(1, "tools/call", { name: "echo", arguments: { text } }));
  const most = "x".repeat(32 * MB - line("").length);
  server.write(`${line(most)}\n`);
  expect(textOf(await server.answerTo(1)) === most).toBe(true);
  server.write(`${line(`${most}x`)}\n`);
  expect(await server.exchange("ping")).toMatchObject([
    { error: { message: expect.stringContaining("32 MB") } },
    { result: {} },
  ]);
});

test.each(ERAS)("1,000 calls with 32 in flight each get their own answer, or none if cancelled, in %s", async (era) => {
  const server = startStdio(dist);
  const fates = fc.sample(
    fc.record({ fate: fc.constantFrom("ok", "ok", "ok", "throw", "cancel", "cancel later"), wait: fc.nat(4) }),
    { seed: 3, numRuns: 1000 },
  );
  let next = 0;
  const lane = async () => {
    for (let n = next++; n < fates.length; n = next++) {
      const { fate, wait } = fates[n];
      // Ids that differ only in type must not be confused.
      const id = n % 2 ? String(n - 1) : n;
      const params =
        fate === "cancel later" ? { name: "hang" } : { name: "work", arguments: { n, wait, fail: fate === "throw" } };
      const call = request(id, "tools/call", params, era);
      if (fate === "cancel") server.write(`${JSON.stringify(call)}\n${JSON.stringify(cancel(id))}\n`);
      else server.send(call);
      if (fate === "cancel later")
        await new Promise((resolve) => setTimeout(resolve, wait)).then(() => server.send(cancel(id)));
      else if (fate !== "cancel") await server.answerTo(id);
    }
  };
  await Promise.all(Array.from({ length: 32 }, lane));
  server.child.stdin.end();
  expect(await server.exited).toBe(0);
  const expected = fates.flatMap(({ fate }, n) =>
    fate.startsWith("cancel")
      ? []
      : [JSON.stringify([n % 2 ? String(n - 1) : n, fate === "ok" ? `done ${n}` : `Error: failed ${n}`])],
  );
  expect(expected.length).toBeGreaterThan(500);
  expect(expected.length).toBeLessThan(900);
  expect(server.received.map((message) => JSON.stringify([message.id, textOf(message)])).sort()).toEqual(
    expected.sort(),
  );
});

const json = fc.jsonValue({ maxDepth: 3 });
const mostly = (usual) => fc.oneof({ weight: 4, arbitrary: usual }, json);
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const meta = some({
  ...Object.fromEntries(Object.entries(ENVELOPE).map(([key, value]) => [key, mostly(fc.constant(value))])),
  progressToken: json,
});
const message = fc.record({
  jsonrpc: mostly(fc.constant("2.0")),
  id: mostly(fc.oneof(fc.integer(), fc.string(), fc.constant(undefined))),
  method: mostly(
    fc.constantFrom(
      "initialize",
      "server/discover",
      "ping",
      "tools/list",
      "tools/call",
      "tools/call",
      "notifications/cancelled",
      "__proto__",
    ),
  ),
  params: mostly(
    some({
      name: mostly(
        fc.constantFrom(
          "echo",
          "sum3",
          "union4",
          "tree4",
          "badblock",
          "throws",
          "exits",
          "steps",
          "_hostpack_hook",
          "toString",
        ),
      ),
      arguments: mostly(some({ text: json, a: json, tree: json, block: json })),
      protocolVersion: mostly(fc.constantFrom(LEGACY, "2025-03-26")),
      clientInfo: mostly(fc.record({ name: fc.constantFrom("codex-mcp-client", "claude-code") })),
      requestId: json,
      _meta: mostly(meta),
    }),
  ),
});
const deep = (open: string, close: string) => `${open.repeat(20_000)}1${close.repeat(20_000)}`;
const anyLine = fc.oneof(
  {
    weight: 12,
    arbitrary: fc
      .oneof({ weight: 5, arbitrary: message }, fc.array(message, { maxLength: 3 }), json)
      .map((value) => JSON.stringify(value)),
  },
  fc.tuple(message, fc.nat(80)).map(([value, end]) => JSON.stringify(value).slice(0, end)),
  fc.uint8Array(),
  fc.string({ unit: "binary" }),
  fc.constantFrom(
    deep("[", "]"),
    '{"jsonrpc":"2.0","id":1e999,"method":"ping"}',
    '{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}',
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"tree4","arguments":{"tree":${deep('{"name":"a","children":[', "]}")}}}}`,
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"badblock","arguments":{"block":{"type":"text","text":"a","_meta":${deep("[", "]")}}}}}`,
  ),
);

test.each([1, 2, 3])("the server never dies on a line, and says only valid things (seed %i)", async (seed) => {
  const server = startStdio(dist);
  const property = fc.asyncProperty(fc.array(anyLine, { minLength: 1, maxLength: 5 }), async (lines) => {
    for (const line of lines) server.write(Buffer.concat([Buffer.from(line), Buffer.from("\n")]));
    await server.ask("ping");
  });
  await fc.assert(property, { seed, numRuns: 300, endOnFailure: true });
  expect(textOf(await server.ask("tools/call", { name: "echo" }))).toBe("hi");
  const messages = server.received.flat();
  expect(messages.filter(({ result }) => result?.content).length).toBeGreaterThan(10);
  expect(messages.filter((each) => schemaErrors(LEGACY, "JSONRPCMessage", each).length)).toEqual([]);
  expect(server.output.stderr).toBe("");
});

test("a schema that JSON cannot satisfy is a build error, never an empty schema", async () => {
  const date = 'input: z.object({ when: z.date() }), run: () => ""';
  const files = {
    "tools/date4.ts": tool(date),
    "tools/datemini.ts": tool(date, MINI),
    "tools/date3.ts": tool(date, ZOD3),
    "tools/scalar.ts": tool('input: z.union([z.string(), z.object({})]), run: () => ""'),
    "tools/shape.ts": tool('input: { text: z.string() }, run: () => ""'),
  };
  const { diagnostics } = await build({ dir: makeProject(files) });
  expect(diagnostics.map(({ code, file }) => `${code} ${file}`)).toEqual(
    Object.keys(files)
      .sort()
      .map((file) => `schema-invalid ${file}`),
  );
});

test("a property with a space in its name is a build error that names the host which would drop the tool", async () => {
  const files = { "tools/spaced.ts": tool('input: z.object({ "full name": z.string() }), run: () => ""') };
  expect((await build({ dir: makeProject(files) })).diagnostics).toMatchObject([
    { severity: "error", file: "tools/spaced.ts", message: expect.stringMatching(/Claude Code .*"full name"/) },
  ]);
});
