import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import {
  buildProject,
  CLI,
  config,
  type Files,
  hostpack,
  listFiles,
  makeProject,
  part,
  REPOSITORY,
  tempFolder,
} from "../support/project";
import { startHttp, textOf } from "./connect";
import { ECHO, REMOTE, tool } from "./fixture";
import { officialErrors } from "./schemas";

const AUTHORIZE = `import { defineAuthorize } from "hostpack";
export default defineAuthorize({ run: (request) => request.headers.get("x-key") === "ONLY-ON-THE-SERVER" });`;
const FILES = {
  "hostpack.config.ts": config(
    `${REMOTE}, boxes: ["claude", "codex"], mcpServers: { local: { command: "some-server" }, docs: { url: "https://docs.example.com/mcp" } }`,
  ),
  "authorize.ts": AUTHORIZE,
  "tools/echo.ts": tool('run: () => "hi"', 'import type authorize from "../authorize";'),
  "tools/project.ts": tool('needs: ["projectDir"], run: () => "NEEDS-A-PROJECT"'),
  "tools/local.ts": tool('hosts: ["claude", "codex", "copilot"], run: () => "ONLY-IN-THE-BOXES"'),
  "skills/hello/skill.ts": part(
    "Skill",
    'description: "Greets.", body: md`Call ${ref.tool("echo")}, then ask ${ref.agent("reviewer")}.`',
  ),
  "agents/reviewer.ts": part("Agent", 'description: "Reviews.", body: "Review."'),
  "hooks/guard.ts": part("Hook", 'event: "PreToolUse", tools: ["shell"], run() {}'),
};

async function problemsOf(files: Files) {
  const { diagnostics } = await build({
    dir: makeProject({ "hostpack.config.ts": config(REMOTE), "tools/echo.ts": ECHO, ...files }),
  });
  return diagnostics
    .filter(({ severity }) => severity !== "note")
    .map(({ severity, code, file }) => `${severity} ${code} ${file}`);
}

describe("with server.url", () => {
  let built: Awaited<ReturnType<typeof buildProject>>;
  const filesWith = (text: string) => listFiles(built.dist).filter((file) => built.read(file).includes(text));
  beforeAll(async () => {
    built = await buildProject(FILES);
  });

  test("the remote folder has the skills and the URL, and the boxes stay local", () => {
    expect(listFiles(path.join(built.dist, "remote/kit"))).toEqual([
      "mcp.json",
      "plugin.json",
      "skills/hello/SKILL.md",
    ]);
    expect(built.json("remote/kit/mcp.json").mcpServers).toEqual({
      kit: { type: "streamable-http", url: "https://tools.example.com/kit/mcp" },
      docs: { type: "streamable-http", url: "https://docs.example.com/mcp" },
    });
    expect(built.read("remote/kit/skills/hello/SKILL.md")).toContain("Call echo (on the MCP server kit)");
    for (const name of ["mcp", "plugin"])
      expect(officialErrors(`agent-plugins-1.0.0.${name}.schema.json`, built.json(`remote/kit/${name}.json`))).toEqual(
        [],
      );
    expect(filesWith("tools.example.com").filter((file) => !file.startsWith("remote/"))).toEqual([]);
  });

  test("authorize.ts is on the server alone, and a tool that was left out is not", () => {
    expect(filesWith("ONLY-ON-THE-SERVER")).toEqual(["remote/kit_server/tools.cjs"]);
    for (const marker of ["ONLY-IN-THE-BOXES", "NEEDS-A-PROJECT"])
      expect(filesWith(marker)).toEqual(["claude/kit/server/tools.cjs", "codex/kit/server/tools.cjs"]);
  });

  test("the server carries the licence of each package in it", () => {
    const notices = built.read("remote/kit_server/THIRD_PARTY_NOTICES.md");
    const names = built.plugins[0].remote.server.packages.map(({ name }) => name);
    expect(names).toEqual(
      expect.arrayContaining(["@modelcontextprotocol/core", "@modelcontextprotocol/server", "content-type", "zod"]),
    );
    for (const name of names) expect(notices).toContain(`## ${name} `);
    expect(notices).toContain("Apache License");
    expect(notices).not.toMatch(/has no licence file|UNKNOWN/);
  });

  test("the build says what is left out, and the command line writes the same bytes in another folder", async () => {
    expect(built.diagnostics.filter(({ code }) => code === "remote-left-out")).toMatchObject([
      { severity: "warning", file: "skills/hello/skill.ts", message: expect.stringContaining('the agent "reviewer"') },
      { severity: "warning", file: "tools/project.ts", message: expect.stringContaining("projectDir") },
    ]);
    const dir = makeProject(FILES);
    const { stdout } = await hostpack(["build"], { cwd: dir });
    for (const what of ["agent reviewer", "hook guard", "tool local", "tool project", "server local"])
      expect(stdout).toContain(`left out: ${what} (`);
    expect(stdout).toMatch(/authorize\.ts decides.*node \S*dist.remote.kit_server.index\.mjs/);
    for (const file of listFiles(built.dist).filter((each) => each.startsWith("remote/"))) {
      const text = fs.readFileSync(path.join(dir, "dist", file), "utf8");
      expect(text === built.read(file) && !text.includes(dir) && !text.includes(REPOSITORY), file).toBe(true);
    }
  });

  test("a build of some boxes writes no remote folder", async () => {
    const { out } = await build({ dir: built.dir, boxes: ["claude"], out: path.join(tempFolder(), "out") });
    expect(fs.readdirSync(out)).not.toContain("remote");
  });
});

test.each([
  [{ "authorize.ts": "export default () => true;" }, "error export-missing authorize.ts"],
  [
    { "authorize.ts": AUTHORIZE.replace("run: ", "run: true, check: ") },
    "error option-invalid authorize.ts",
    "error option-unknown authorize.ts",
  ],
  [{ "authorize.ts": "export default (" }, "error syntax-error authorize.ts"],
  [{ "authorise.ts": AUTHORIZE }, "error folder-misspelt authorise.ts"],
  [
    {
      "authorize.ts": AUTHORIZE,
      "tools/leak.ts": tool("run: () => String(authorize.run)", 'import authorize from "../authorize";'),
    },
    "error authorize-imported authorize.ts",
  ],
  [
    { "hostpack.config.ts": config('server: { url: "https://${HOST}/mcp" }') },
    "error option-invalid hostpack.config.ts",
  ],
  [
    { "hostpack.config.ts": config('server: { url: "http://tools.example.com/mcp" }') },
    "error option-invalid hostpack.config.ts",
  ],
  [{ "tools/echo.ts": null }, "warning remote-left-out hostpack.config.ts"],
])("mistake %# is reported", async (files, ...expected) => {
  expect((await problemsOf(files)).sort()).toEqual(expected);
});

describe("hostpack serve", () => {
  test("serves a plugin that has no server.url, and leaves nothing behind", async () => {
    const dir = makeProject({ "tools/echo.ts": tool('run() { console.log("noise"); return "hi"; }') });
    const temp = tempFolder();
    const server = await startHttp([CLI, "serve", dir, "--json"], { TMPDIR: temp, TEMP: temp });
    expect(textOf(await server.ask("tools/call", { name: "echo" }))).toBe("hi");
    server.child.kill("SIGINT");
    expect(await server.exited).toBe(0);
    expect(JSON.parse(server.printed())).toMatchObject({
      ok: true,
      url: server.url,
      access: "loopback",
      tools: ["echo"],
    });
    expect([fs.existsSync(path.join(dir, "dist")), fs.readdirSync(temp)]).toEqual([false, []]);
  });

  test("picks a marketplace's plugin, and applies its authorize.ts", async () => {
    const root = makeProject({
      "hostpack.config.ts":
        'import { defineMarketplace } from "hostpack"; export default defineMarketplace({ name: "all", owner: "Us", plugins: ["plugins/*"] });',
    });
    for (const name of ["one", "two"]) {
      makeProject(
        {
          "hostpack.config.ts": config().replace('"kit"', `"${name}"`),
          [`tools/${name}.ts`]: ECHO,
          "authorize.ts": AUTHORIZE,
        },
        path.join(root, "plugins", name),
      );
    }
    expect(await hostpack(["serve", root])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--plugin one of: one, two"),
    });
    const server = await startHttp([CLI, "serve", root, "--plugin", "two"]);
    expect((await server.ask("tools/list")).error.message).toContain("credentials");
    expect(
      (await server.ask("tools/list", {}, undefined, { "x-key": "ONLY-ON-THE-SERVER" })).result.tools,
    ).toMatchObject([{ name: "two" }]);
  });

  test.each([
    [{}, [], 1, "nothing-to-serve"],
    [{ "tools/echo.ts": "export default (" }, [], 1, "syntax-error"],
    [{ "tools/echo.ts": ECHO }, ["--port", "99999"], 2, "port must be a number"],
    [{ "tools/echo.ts": ECHO }, ["--host", "0.0.0.0"], 2, "HOSTPACK_TOKEN"],
  ])("refusal %# is a plain message", async (files, args, code, message) => {
    const finished = await hostpack(["serve", makeProject(files), ...args], { env: {} });
    expect(finished).toMatchObject({ code, stderr: expect.stringContaining(message) });
    expect(finished.stderr).not.toMatch(/\n +at /);
  });
});
