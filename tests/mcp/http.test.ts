import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { buildProject, config, part, tempFolder } from "../support/project";
import {
  ERAS,
  headersFor,
  httpEntry,
  INITIALIZE,
  LEGACY,
  MODERN,
  request,
  send,
  startHttp,
  startProcess,
  startStdio,
  textOf,
} from "./connect";
import { ECHO, REMOTE, TOOLS, tool } from "./fixture";

const MB = 2 ** 20;
const patiently = { timeout: 60_000 };
const echo = request(1, "tools/call", { name: "echo" });
const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
let dist: string;
let entry: string;

beforeAll(async () => {
  const resident = part("Hook", 'event: "PreToolUse", resident: true, run: () => ({ deny: "Resident." })');
  ({ dist } = await buildProject({ ...TOOLS, "hooks/guard.ts": resident }));
  // Deployed: the server's folder alone, somewhere else.
  entry = path.join(tempFolder(), "My Server é/index.mjs");
  fs.cpSync(path.dirname(httpEntry(dist)), path.dirname(entry), { recursive: true });
});

describe("with no token", () => {
  let server: Awaited<ReturnType<typeof startHttp>>;
  beforeAll(async () => {
    server = await startHttp([entry]);
  });

  test("it listens on loopback, at /mcp and at the path of server.url", async () => {
    expect(server.printed()).toMatch(/^Serving http:\/\/127\.0\.0\.1:\d+\/mcp to any program on this machine\./);
    const statusAt = async (route: string) =>
      (await send(new URL(route, server.url).href, { headers: headersFor(echo), body: [JSON.stringify(echo)] })).status;
    expect(await Promise.all(["/mcp", "/kit/mcp?a=1", "/", "/mcp/x"].map(statusAt))).toEqual([200, 200, 404, 404]);
    for (const method of ["GET", "DELETE", "PUT"])
      expect(await send(server.url, { method })).toMatchObject({ status: 405, headers: { allow: "POST" } });
    expect(JSON.parse(textOf(await server.ask("tools/call", { name: "where" }))).note).toBe("a note");
  });

  test("a foreign Host or Origin gets 403, and so does whatever came through a proxy", async () => {
    const { host, origin, port } = new URL(server.url);
    const refused = [
      { host: "other.example" },
      { host: `localhost.other.example:${port}` },
      { host: `127.0.0.1.other.example` },
      { host: "other.example", origin: "http://other.example" },
      { origin: "https://other.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      { host: "tools.example.com" },
      { "x-forwarded-for": "192.0.2.1" },
    ];
    for (const headers of refused) expect((await server.post(echo, headers)).status, JSON.stringify(headers)).toBe(403);
    for (const headers of [{ host }, { origin }, { host: `LOCALHOST:${port}` }, { host: `[::1]:${port}` }])
      expect((await server.post(echo, headers)).status, JSON.stringify(headers)).toBe(200);
  });

  test.each(ERAS)("a body of 32 MB is answered, and one byte more gets 413, in %s", async (era) => {
    const message = request(1, "tools/call", { name: "echo" }, era);
    const most = JSON.stringify(message).padEnd(32 * MB);
    const headers = headersFor(message);
    expect((await send(server.url, { headers, body: [most] })).status).toBe(200);
    for (const length of [{}, { "content-length": 32 * MB + 1 }]) {
      expect(await send(server.url, { headers: { ...headers, ...length }, body: [most, " "] })).toMatchObject({
        status: 413,
        text: expect.stringContaining("32 MB"),
      });
    }
    expect(textOf(await server.ask("tools/call", { name: "echo" }))).toBe("hi");
  });

  test("a malformed request gets a 4xx, and a notification 202", async () => {
    for (const body of ["", "{", "null", "7", "[]", "{}", '{"jsonrpc":"2.0","id":{},"method":"ping"}']) {
      const { status, text } = await send(server.url, { headers: headersFor(echo), body: [body] });
      expect([status, JSON.parse(text).error.code < 0], body).toEqual([400, true]);
    }
    expect((await server.post(echo, { "content-type": "text/plain" })).status).toBe(415);
    expect((await server.post(echo, { host: "not a host" })).status).toBe(400);
    expect((await server.post({ jsonrpc: "2.0", method: "notifications/initialized", params: {} })).status).toBe(202);
  });

  test.each(ERAS)("the resident hooks' tool does not exist here, in %s", async (era) => {
    const call = { name: "_hostpack_hook", arguments: { hook: "guard" } };
    expect((await server.ask("tools/call", call, era)).error).toEqual({
      code: -32602,
      message: "Unknown tool: _hostpack_hook",
    });
    expect((await startStdio(dist, "claude").ask("tools/call", call, era)).result).toBeDefined();
  });

  test.each(ERAS)("a caller that goes away aborts its call, in %s", async (era) => {
    server.output.stderr = "";
    const message = request(1, "tools/call", { name: "hang" }, era);
    const leaving = new AbortController();
    const pending = fetch(server.url, {
      method: "POST",
      headers: headersFor(message),
      body: JSON.stringify(message),
      signal: leaving.signal,
    }).then((response) => response.text());
    await vi.waitFor(() => expect(server.output.stderr).toContain("hang started"), patiently);
    leaving.abort();
    await expect(pending).rejects.toThrow();
    await vi.waitFor(() => expect(server.output.stderr).toContain("hang aborted"), patiently);
    expect(server.output.stderr).not.toContain("Uncaught");
  });

  test("it keeps no session, so a second copy goes on where the first began", async () => {
    const copies = [server, await startHttp([entry])];
    expect((await server.post(request(1, "initialize", INITIALIZE))).headers["mcp-session-id"]).toBeUndefined();
    const numbers = Array.from({ length: 64 }, (_each, n) => n);
    // All of them have the id 1.
    const answers = numbers.map((n) =>
      copies[n % 2].ask("tools/call", { name: "work", arguments: { n, wait: n % 7 } }, n % 3 ? LEGACY : MODERN),
    );
    expect((await Promise.all(answers)).map(textOf)).toEqual(numbers.map((n) => `done ${n}`));
  });

  test("a port in use is a plain message", async () => {
    const second = startProcess([entry], { PORT: new URL(server.url).port });
    expect([await second.exited, second.output.stderr]).toEqual([
      2,
      expect.stringMatching(/^Cannot listen .*in use.*\n$/),
    ]);
  });

  test.skipIf(process.platform === "win32")(
    "SIGTERM lets a call finish, and ends the process despite a timer",
    async () => {
      await server.ask("tools/call", { name: "timer" });
      const answer = server.ask("tools/call", { name: "work", arguments: { n: 1, wait: 500 } });
      await vi.waitFor(() => expect(server.output.stderr).toContain("work started"), patiently);
      server.child.kill("SIGTERM");
      expect([textOf(await answer), await server.exited]).toEqual(["done 1", 0]);
    },
  );
});

test.each([
  [["--host", "0.0.0.0"], {}, /Anyone who can reach 0\.0\.0\.0 .*HOSTPACK_TOKEN/],
  [[], { HOSTPACK_HOST: "::", HOSTPACK_TOKEN: " ", HOSTPACK_ALLOW_ANONYMOUS: "0" }, /Anyone who can reach/],
  [["--host", ""], {}, /address to listen on is empty/],
  [["--port", "http"], {}, /port must be a number/],
  [["--prot", "1"], {}, /Usage: /],
  [[], { HOSTPACK_TOKEN: "two words" }, /^Each bearer token must/],
  [[], { HOSTPACK_ALLOWED_HOSTS: "https://a.example" }, /is not a name/],
  [[], { HOSTPACK_ALLOWED_ORIGINS: "*" }, /is not one such as/],
])("it does not start with %j and %j", async (args, env, message) => {
  const { exited, output } = startProcess([entry, "--port", "0", ...args], env);
  expect(await exited).toBe(2);
  expect(output.stderr).toMatch(message);
  expect(output.stderr).not.toMatch(/two words|\n +at /);
});

test("a token is demanded of every request, and opens the public name to it", async () => {
  const env = {
    HOSTPACK_TOKEN: "old-token, new-token",
    HOSTPACK_ALLOWED_HOSTS: "inner.example",
    HOSTPACK_ALLOWED_ORIGINS: "https://app.example",
  };
  const server = await startHttp([entry], env);
  for (const headers of [{}, bearer(""), bearer("new-toke"), bearer("new-token2"), { authorization: "new-token" }]) {
    for (const message of [echo, request(1, "tools/list", {}, MODERN), request(1, "initialize", INITIALIZE)]) {
      expect(await server.post(message, headers)).toMatchObject({
        status: 401,
        headers: { "www-authenticate": "Bearer" },
      });
    }
  }
  const statusWith = async (headers: object) =>
    (await server.post(echo, { ...bearer("new-token"), ...headers })).status;
  for (const headers of [
    { authorization: "bearer old-token" },
    { host: "tools.example.com", "x-forwarded-for": "192.0.2.1" },
    { host: "inner.example:80" },
  ])
    expect(await statusWith(headers)).toBe(200);
  for (const headers of [
    { host: "other.example" },
    { origin: "https://other.example" },
    { origin: "http://app.example" },
  ])
    expect(await statusWith(headers)).toBe(403);

  const cors = { "access-control-allow-origin": "https://app.example" };
  const asking = { origin: "https://app.example", "access-control-request-headers": "authorization" };
  expect(await send(server.url, { method: "OPTIONS", headers: asking })).toMatchObject({
    status: 204,
    headers: { ...cors, "access-control-allow-headers": "authorization" },
  });
  expect(await server.post(echo, { ...bearer("new-token"), origin: "https://app.example" })).toMatchObject({
    status: 200,
    headers: cors,
  });
  expect(
    await send(new URL("/healthz", server.url).href, { method: "GET", headers: { host: "192.0.2.7" } }),
  ).toMatchObject({ status: 200, text: "ok\n" });
  expect(server.printed() + server.output.stderr).not.toContain("-token");
});

test("--allow-anonymous serves callers from anywhere", async () => {
  const server = await startHttp([entry, "--allow-anonymous"]);
  expect(server.printed()).toContain("to anyone who can reach it");
  expect((await server.post(echo, { host: "tools.example.com" })).status).toBe(200);
  expect((await server.post(echo, { host: "other.example" })).status).toBe(403);
});

const SETTINGS = `import { defineSettings } from "hostpack";
export const settings = defineSettings({ apiKey: { type: "string", description: "The key.", secret: true, required: true } });`;
const KEY = tool(
  "run(_input, { log }) { log(settings.apiKey); return String(settings.apiKey.length); }",
  'import { settings } from "../settings";',
);

describe("with authorize.ts", () => {
  let guarded: string;
  beforeAll(async () => {
    const built = await buildProject({
      "hostpack.config.ts": config(REMOTE),
      "settings.ts": SETTINGS,
      "tools/key.ts": KEY,
      "tools/whoami.ts": tool(
        "async run(_input, context) { await new Promise((resolve) => setTimeout(resolve, 5)); return JSON.stringify(context.auth); }",
      ),
      "authorize.ts": `import { defineAuthorize } from "hostpack";
        import { settings } from "./settings";
        await Promise.resolve();
        export default defineAuthorize({
          async run(request) {
            const user = request.headers.get("x-user");
            if (user === "crash") throw new Error("Database down, key " + settings.apiKey);
            if (user === "error") return new Error("Returned, not thrown");
            if (user === "banned") return new Response("Banned.", { status: 403 });
            return user === "false" ? false : user && { user, body: await request.text() };
          },
        });`,
    });
    guarded = httpEntry(built.dist);
  });
  const whoami = request(1, "tools/call", { name: "whoami" });

  test("each call gets its own request's result, and anything else keeps the caller out", async () => {
    const server = await startHttp([guarded], { KIT_API_KEY: "s3cret-value" });
    const users = Array.from({ length: 20 }, (_each, n) => `user${n}`);
    const answers = await Promise.all(
      users.map((user, n) => server.ask("tools/call", { name: "whoami" }, ERAS[n % 2], { "x-user": user })),
    );
    expect(answers.map((answer) => JSON.parse(textOf(answer)))).toEqual(users.map((user) => ({ user, body: "" })));

    expect((await server.post(whoami)).status).toBe(401);
    for (const [user, status] of Object.entries({ "": 401, false: 401, banned: 403, error: 500, crash: 500 })) {
      const response = await server.post(whoami, { "x-user": user });
      expect(response.status, user).toBe(status);
      expect(response.text).not.toMatch(/Database|result/);
    }
    expect(textOf(await server.ask("tools/call", { name: "key" }, MODERN, { "x-user": "ada" }))).toBe("12");
    await vi.waitFor(
      () => expect(server.output.stderr).toContain("Database down, key [secret] (authorize.ts:7)\n[secret]\n"),
      patiently,
    );
  });

  test("without oauth there is no metadata, and no refusal has a code from MCP's retired range", async () => {
    const server = await startHttp([guarded]);
    const metadata = new URL("/.well-known/oauth-protected-resource", server.url).href;
    const refusals = [
      await send(metadata, { method: "GET" }),
      await server.post(whoami),
      await server.post(whoami, { "x-user": "crash" }),
    ];
    expect(refusals.map(({ status, text }) => [status, JSON.parse(text).error.code])).toEqual([
      [404, -32600],
      [401, -32600],
      [500, -32603],
    ]);
  });

  test("a token does not stand in for it, nor it for a token; and a missing setting names its variable", async () => {
    const server = await startHttp([guarded, "--allow-anonymous"], { HOSTPACK_TOKEN: "token" });
    const both = { ...bearer("token"), "x-user": "ada" };
    const responses = await Promise.all(
      [bearer("token"), { "x-user": "ada" }, both].map((headers) => server.post(whoami, headers)),
    );
    expect(responses.map(({ status }) => status)).toEqual([401, 401, 200]);
    expect(server.printed()).toContain("KIT_API_KEY is not set");
    expect(textOf(await server.ask("tools/call", { name: "key" }, LEGACY, both))).toMatch(
      /set the environment variable KIT_API_KEY on the server and restart\.$/,
    );
  });
});

test("the fetch handler works on its own, is closed until told otherwise, and shares a process with another plugin's", async () => {
  const handlers = [];
  for (const name of ["kit", "other"]) {
    const built = await buildProject({
      "hostpack.config.ts": config(REMOTE).replace('"kit"', `"${name}"`),
      "settings.ts": SETTINGS,
      "tools/key.ts": KEY,
      "tools/echo.ts": ECHO,
    });
    const file = path.join(built.dist, `remote/${name}_server/handler.mjs`);
    expect(fs.readFileSync(file, "utf8")).not.toMatch(/node:(http|net)/);
    handlers.push(pathToFileURL(file).href);
  }
  const message = request(1, "tools/call", { name: "key" }, MODERN);
  const script = `
    import kit, { createHandler } from ${JSON.stringify(handlers[0])};
    import * as other from ${JSON.stringify(handlers[1])};
    const call = async ({ fetch }, url = "https://tools.example.com/mcp") => {
      const init = ${JSON.stringify({ method: "POST", headers: { ...headersFor(message), ...bearer("t") }, body: JSON.stringify(message) })};
      const response = await fetch(new Request(url, init));
      return (await response.json()).result?.content[0].text ?? response.status;
    };
    console.log(JSON.stringify(await Promise.all([
      call(kit),
      call(kit, "http://localhost/mcp"),
      call(createHandler({ tokens: ["t"] })),
      call(other.createHandler({ allowAnonymous: true })),
      call(createHandler({ tokens: ["u"] })),
      call(createHandler({ tokens: ["t"], maxBodyBytes: 10 })),
      call(createHandler({ tokens: ["t"], path: "/a", allowedHosts: ["a.example"] }), "https://a.example/a"),
    ])));`;
  const { child, exited } = startProcess(["--input-type=module", "--eval", script], {
    KIT_API_KEY: "four",
    OTHER_API_KEY: "sixsix",
  });
  const printed = (await child.stdout.toArray()).join("");
  expect([await exited, JSON.parse(printed)]).toEqual([0, [403, 403, "4", "6", 401, 413, "4"]]);
});
