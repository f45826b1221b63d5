import { discoverOAuthProtectedResourceMetadata, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { beforeAll, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { buildProject, CLI, config, makeProject } from "../support/project";
import { httpEntry, request, send, startHttp } from "./connect";
import { ECHO, REMOTE } from "./fixture";

const project = (oauth: string) => ({
  "hostpack.config.ts": config(REMOTE),
  "tools/echo.ts": ECHO,
  "authorize.ts": `import { defineAuthorize } from "hostpack";
    export default defineAuthorize({ oauth: ${oauth}, run(request) {
      const given = request.headers.get("authorization");
      return given === "Bearer old" ? new Response("Expired.", { status: 401 }) : given === "Bearer good";
    } });`,
});
const list = request(1, "tools/list");
let built: Awaited<ReturnType<typeof buildProject>>;

beforeAll(async () => {
  built = await buildProject(
    project('{ authorizationServers: ["https://id.example.com"], scopes: ["read", "write"] }'),
  );
});

test("a deployed server points each 401 at metadata that names its public address", async () => {
  const server = await startHttp([httpEntry(built.dist)]);
  const challenge =
    'Bearer resource_metadata="https://tools.example.com/.well-known/oauth-protected-resource/kit/mcp", scope="read write"';
  expect(await server.post(list)).toMatchObject({ status: 401, headers: { "www-authenticate": challenge } });
  for (const authorization of ["Bearer wrong", "Bearer old"]) {
    const { headers } = await server.post(list, { authorization });
    expect(headers["www-authenticate"]).toBe(`${challenge}, error="invalid_token"`);
  }
  expect((await server.post(list, { authorization: "Bearer good" })).status).toBe(200);
  for (const suffix of ["", "/kit/mcp"]) {
    const address = new URL(`/.well-known/oauth-protected-resource${suffix}`, server.url).href;
    expect(JSON.parse((await send(address, { method: "GET" })).text)).toEqual({
      resource: "https://tools.example.com/kit/mcp",
      authorization_servers: ["https://id.example.com"],
      scopes_supported: ["read", "write"],
      bearer_methods_supported: ["header"],
    });
  }
});

test("under hostpack serve the official client finds the metadata, which names the local address", async () => {
  const { url } = await startHttp([CLI, "serve", built.dir]);
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(await fetch(url, { method: "POST" }));
  expect([resourceMetadataUrl?.origin, scope]).toEqual([new URL(url).origin, "read write"]);
  expect(await discoverOAuthProtectedResourceMetadata(url, { resourceMetadataUrl })).toMatchObject({
    resource: url,
    authorization_servers: ["https://id.example.com"],
  });
});

test("an issuer that is not https, and a scope that would break the header, fail the build", async () => {
  const dir = makeProject(project(`{ authorizationServers: ["http://id.example.com"], scopes: ['a "b"'] }`));
  expect((await build({ dir })).diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
    { code: "option-invalid", file: "authorize.ts", message: expect.stringContaining("authorizationServers") },
    { code: "option-invalid", file: "authorize.ts", message: expect.stringContaining("scopes") },
  ]);
});
