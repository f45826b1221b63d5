import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createDesk } from "../../packages/runtime/src/questions/desk";
import { testPlugin } from "../../packages/testing/src";
import { buildProject, tempFolder } from "../support/project";
import { ASKING } from "./asking-fixture";
import { ERAS, httpEntry, MODERN, startHttp, startStdio, stdioEntry, textOf } from "./connect";

const FORMS = { "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } } };
const YES = { action: "accept", content: { confirm: true } };
const REPLIES = [
  [YES, "yes"],
  [{ action: "accept", content: { confirm: false } }, "no"],
  [{ action: "accept", content: { confirm: "true" } }, "no"],
  [{ action: "accept", content: {} }, "no"],
  [{ action: "decline", content: { confirm: true } }, "no"],
  [{ action: "cancel" }, "unavailable"],
];

let built: Awaited<ReturnType<typeof buildProject>>;
beforeAll(async () => {
  built = await buildProject(ASKING);
});

describe.each(["stdio", "http"])("on %s", (transport) => {
  let server: ReturnType<typeof startStdio> | Awaited<ReturnType<typeof startHttp>>;
  beforeAll(async () => {
    server = transport === "stdio" ? startStdio(built.dist) : await startHttp([httpEntry(built.dist)]);
  });
  const read = (uri: string, era?: string) =>
    server.ask("resources/read", { uri }, era, era === MODERN ? { "mcp-name": uri } : {});
  const call = (name: string, input: object, more = {}) =>
    server.ask("tools/call", { name, arguments: input, _meta: FORMS, ...more }, MODERN);
  const answer = (what: string, requestState: unknown, confirm: unknown = YES) =>
    call("wipe", { what }, { requestState, inputResponses: { confirm } });

  test.each(ERAS)("resources are listed and read in %s", async (era) => {
    const textAt = async (uri: string) => (await read(uri, era)).result.contents[0].text;
    expect(await textAt("kit://pages/guide")).toBe("THE-GUIDE");
    expect(await textAt("kit://pages/caf%C3%A9")).toBe("page café");
    expect(await textAt("kit://pages/a/b")).toBe("path a/b");
    expect((await read("kit://logo", era)).result.contents).toEqual([
      { uri: "kit://logo", mimeType: "image/png", blob: "AQID" },
    ]);
    for (const uri of ["kit://other", "kit://pages/", "kit://pages/none", "kit://pages/%E0"])
      expect((await read(uri, era)).error).toMatchObject({ code: -32602, data: { uri } });
    expect((await read("kit://pages/locked", era)).error.message).toBe("It is locked.");
    expect((await read("kit://pages/broken", era)).error.message).toMatch(/page failed: Boom \(resources\/page.ts:4\)/);
    const { resources } = (await server.ask("resources/list", {}, era)).result;
    expect(resources.map(({ name }) => name)).toEqual(["guide", "logo", "trail"]);
    const { resourceTemplates } = (await server.ask("resources/templates/list", {}, era)).result;
    expect(resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toEqual([
      "kit://pages/{+path}",
      "kit://pages/{name}",
    ]);
  });

  test.each(ERAS)("a client that shows no forms is not asked in %s", async (era) => {
    const answered = await server.ask("tools/call", { name: "wipe", arguments: { what: "x" } }, era);
    expect(textOf(answered)).toBe("answer: unavailable");
  });

  test("only an accepted form with its box ticked is a yes", async () => {
    for (const [reply, meaning] of REPLIES) {
      const { result } = await call("wipe", { what: "x" });
      expect(result.inputRequests.confirm.params).toMatchObject({
        message: "Wipe x?",
        requestedSchema: { required: ["confirm"] },
      });
      expect(textOf(await answer("x", result.requestState, reply))).toBe(`answer: ${meaning}`);
    }
  });

  test("a repeated call runs the tool once, and its state serves once, for that call alone", async () => {
    const { requestState } = (await call("wipe", { what: "logs" })).result;
    expect((await answer("disk", requestState)).error.code).toBe(-32602);
    expect((await answer("logs", `${requestState}0`)).error.code).toBe(-32602);
    expect((await answer("logs", requestState, 5)).result.resultType).toBe("input_required");
    expect(textOf(await answer("logs", requestState))).toBe("answer: yes");
    expect((await answer("logs", requestState)).error.code).toBe(-32602);
    expect((await answer("unasked", undefined)).result.resultType).toBe("input_required");
    const trail = (await read("kit://trail")).result.contents[0].text.split(",");
    expect(trail.filter((line) => !line.startsWith("x "))).toEqual([
      "logs began",
      "logs yes",
      "logs ended",
      "unasked began",
    ]);
  });

  test("a form is flat, its answer is checked, and two questions come in turn", async () => {
    const fill = async (content: object) => {
      const { inputRequests, requestState } = (await call("order", {})).result;
      expect(inputRequests["dish-count"].params.requestedSchema).toEqual({
        type: "object",
        properties: { dish: { type: "string" }, count: { type: "integer", default: 1 } },
        required: ["dish"],
      });
      const first = { requestState, inputResponses: { "dish-count": { action: "accept", content } } };
      return call("order", {}, first);
    };
    const { requestState } = (await fill({ dish: "soup" })).result;
    const done = await call("order", {}, { requestState, inputResponses: { confirm: YES } });
    expect(done.result.structuredContent.result).toEqual([{ dish: "soup", count: 1 }, "yes"]);
    expect(textOf(await fill({ dish: "42" }))).toMatch(/answer does not fit. dish:/);
    expect(textOf(await call("nested", {}))).toMatch(/the field deep/);
    expect(textOf(await call("empty", {}))).toMatch(/at least one field/);
  });

  test("a client that began with initialize is sent a request", async () => {
    const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
    const replies = [YES, { action: "decline" }];
    const abort = new AbortController();
    client.setRequestHandler(ElicitRequestSchema, () => replies.shift() ?? new Promise(() => abort.abort()));
    await client.connect(
      transport === "stdio"
        ? new StdioClientTransport({
            command: process.execPath,
            args: [stdioEntry(built.dist)],
            env: { HOME: tempFolder() },
          })
        : new StreamableHTTPClientTransport(new URL(server.url)),
    );
    const wipe = (what: string, how?: object) => client.callTool({ name: "wipe", arguments: { what } }, undefined, how);
    try {
      expect((await wipe("x")).content[0].text).toBe("answer: yes");
      expect((await wipe("x")).content[0].text).toBe("answer: no");
      // A call that ends under its question goes no further. Over HTTP a client ends it by hanging up.
      await expect(wipe("late", { signal: abort.signal })).rejects.toThrow();
      if (transport === "http") await client.close();
      const trail = async () =>
        (transport === "http" ? (await read("kit://trail")).result : await client.readResource({ uri: "kit://trail" }))
          .contents[0].text;
      await vi.waitFor(async () => expect(await trail()).toMatch(/late began,late ended$/), 10_000);
    } finally {
      await client.close();
    }
  });
});

test("over HTTP, only the caller who was asked can answer", async () => {
  const server = await startHttp([httpEntry(built.dist)], { HOSTPACK_TOKEN: "one,two" });
  const call = (token: string, more = {}) =>
    server.ask("tools/call", { name: "wipe", arguments: { what: "x" }, _meta: FORMS, ...more }, MODERN, {
      authorization: `Bearer ${token}`,
    });
  const answer = { requestState: (await call("one")).result.requestState, inputResponses: { confirm: YES } };
  expect((await call("two", answer)).error.code).toBe(-32602);
  expect(textOf(await call("one", answer))).toBe("answer: yes");
});

test("the test kit answers questions and reads resources", async () => {
  const { call, read, dispose } = await testPlugin("codex", { dir: built.dir });
  const wipe = (answers) => call("wipe", { what: "x" }, { answers });
  const texts = await Promise.all([["yes"], ["no"], ["unavailable"], undefined].map(wipe));
  expect(texts.map(({ text }) => text.slice(8))).toEqual(["yes", "no", "unavailable", "unavailable"]);
  const { output, questions } = await call("order", {}, { answers: [{ dish: "soup" }, "no"] });
  expect([output, questions]).toEqual([
    [{ dish: "soup", count: 1 }, "no"],
    ["What?", "Now?"],
  ]);
  await expect(wipe([])).rejects.toThrow('asked "Wipe x?", and no answer was left');
  await expect(wipe(["yes", "yes"])).rejects.toThrow("used only 1 of the 2 answers");
  expect(await read("kit://pages/guide")).toMatchObject({ text: "THE-GUIDE", mimeType: "text/markdown" });
  expect((await read("kit://logo")).bytes).toEqual(new Uint8Array([1, 2, 3]));
  await expect(read("kit://pages/none")).rejects.toThrow(/^Resource not found/);
  await dispose();
  const copilot = await testPlugin("copilot", { dir: built.dir });
  await expect(copilot.read("kit://logo")).rejects.toThrow("never asks a server for its resources");
  await copilot.dispose();
});

test("a question that nobody answers ends its call after an hour, or when a thousand newer ones wait", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const desk = createDesk(() => expect.unreachable());
  const ended = [];
  const leg = { params: {}, modern: true, capabilities: { elicitation: {} }, signal: new AbortController().signal };
  for (let count = 0; count <= 1000; count++)
    await desk.call(leg, (_call, _report, { confirm }) => confirm("Sure?").catch(() => ended.push(count)));
  await vi.advanceTimersByTimeAsync(3_599_000);
  expect(ended).toEqual([0]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(ended).toHaveLength(1001);
});
