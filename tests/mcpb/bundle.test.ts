// Claude Desktop cannot be run, so the bundle is held to the format's own tools: validated, unpacked, and started.
import { fork } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { pluginHosts } from "../../packages/hostpack/dist/testing.js";
import { testPlugin } from "../../packages/testing/src/index";
import { makeRepository, readJson, release } from "../release/support";
import {
  buildProject,
  config,
  hostpack,
  listFiles,
  makeProject,
  part,
  REPOSITORY,
  runProgram,
  tempFolder,
} from "../support/project";

const MCPB = path.join(REPOSITORY, "node_modules/@anthropic-ai/mcpb/dist/cli/cli.js");
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
  "base64",
);

const withBundle = (options = "", others = "") => ({
  "hostpack.config.ts": `import { mcpb } from "hostpack/mcpb";\n${config(`boxes: [${others}mcpb], ${options}`)}`,
});
const tool = (run: string, before = "", options = "") =>
  part("Tool", `description: "Helps.", effect: "read-only", ${options} run: ${run}`, before);
const hook = (options: string) => part("Hook", `${options}, run() {}`);
const found = ({ diagnostics }, severity: string) =>
  diagnostics.filter((each) => each.severity === severity).map(({ code, file }) => `${code} ${file}`);

async function mcpb(...args: string[]): Promise<void> {
  const { code, stdout, stderr } = await runProgram(process.execPath, [MCPB, ...args]);
  expect(code, stdout + stderr).toBe(0);
}

async function connect(transport: Transport): Promise<Client> {
  const client = new Client({ name: "claude-ai", version: "0" }, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: "decline" }));
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

const call = async (client: Client, name: string): Promise<string> =>
  Object((await client.callTool({ name })).content)[0].text;

const FROM_SETTINGS = 'import { settings } from "../settings";';
const EVERY_PART = {
  ...withBundle(
    'displayName: "Kit", icon: "icon.png", server: { name: "desk" }, mcpServers: { far: { url: "https://example.com/mcp" } }',
    '"claude", ',
  ),
  "icon.png": PNG,
  "settings.ts": `import { defineSettings } from "hostpack";
export const settings = defineSettings({
  apiToken: { type: "string", description: "Your token.", secret: true, required: true },
  limit: { type: "number", description: "The most.", default: 10, min: 1 },
  depth: { type: "number", description: "How deep." },
  loud: { type: "boolean", description: "Shouts." },
  note: { type: "string", description: "A note." },
  tone: { type: "string", description: "The tone.", options: ["dry", "warm"], default: "dry" },
  branches: { type: "list", description: "Branches.", default: ["main", "next"] },
  price: { type: "string", description: "A price.", default: "$$5" },
});`,
  "tools/show.ts": tool(
    "() => { const { limit, depth, loud, note, tone, branches, price } = settings; return JSON.stringify({ limit, depth, loud, note, tone, branches, price }); }",
    FROM_SETTINGS,
  ),
  "tools/token.ts": tool("() => `${settings.apiToken.length}`", FROM_SETTINGS),
  "tools/rude.ts": tool('() => { console.log("noise"); process.stdout.write("noise\\n"); process.exit(1); }'),
  "tools/sure.ts": tool('(_, { confirm }) => confirm("Sure?")'),
  "tools/local.ts": tool('() => "here"', "", 'hosts: ["claude"],'),
  "resources/page.ts": `import { defineResource } from "hostpack";
export default defineResource({ description: "A page.", uri: "kit://page/{id}", read: ({ id }) => "Page " + id });`,
  "agents/scout.ts": part("Agent", 'description: "Use to look.", body: "Look."'),
  "bin/greet.ts": 'console.log("Hi");',
  "commands/ship.md": "---\ndescription: Ships.\n---\nShip it.",
  "rules/style.md": "---\napply: always\n---\nBe brief.",
  "hooks/guard.ts": hook('event: "PreToolUse", tools: ["shell"]'),
};

describe("the released bundle of a plugin with every kind of part", () => {
  let [dir, root] = ["", ""];
  let released: Awaited<ReturnType<typeof release>>;
  beforeAll(async () => {
    dir = makeRepository(EVERY_PART);
    released = await release({ dir });
    expect(found(released, "error")).toEqual([]);
    root = path.join(tempFolder(), "Claude Extensions é");
    await mcpb("unpack", path.join(dir, "release-assets/kit--v1.0.0/kit-1.0.0.mcpb"), root);
  });

  /** The command that the format's own library makes of the manifest and of what the user entered. */
  async function launch(userConfig = {}) {
    const manifest = readJson(root, "manifest.json");
    const options = { manifest, userConfig, extensionPath: root, systemDirs: {}, pathSeparator: path.sep };
    const { command, args, env } = Object(await getMcpConfigForManifest(options));
    const home = tempFolder();
    const user = { HOME: home, USERPROFILE: home, PATH: path.dirname(process.execPath) };
    return { command, args, cwd: path.parse(root).root, env: { ...user, ...env }, stderr: "ignore" as const };
  }
  const start = async (userConfig = {}) => connect(new StdioClientTransport(await launch(userConfig)));

  test("passes the validator, and holds the server and nothing of the other parts", async () => {
    await mcpb("validate", path.join(root, "manifest.json"));
    expect(listFiles(root).filter((file) => !file.startsWith("server/"))).toEqual(["assets/icon.png", "manifest.json"]);
    const manifest = readJson(root, "manifest.json");
    expect(manifest).toMatchObject({ name: "kit", display_name: "Kit", version: "1.0.0", icon: "assets/icon.png" });
    expect(listFiles(root)).toContain(manifest.server.entry_point);
    expect(manifest.user_config).toMatchObject({
      apiToken: { title: "Api token", sensitive: true },
      tone: { description: "The tone. One of: dry, warm." },
      branches: { type: "string", default: "main, next" },
    });
  });

  test("is in the checksums, and verify knows it once unpacked", async () => {
    const [, bundle = "", checksums = ""] = released.plugins[0].assets;
    const hash = createHash("sha256").update(fs.readFileSync(bundle)).digest("hex");
    expect(fs.readFileSync(checksums, "utf8")).toContain(`${hash}  kit-1.0.0.mcpb\n`);
    expect(released.plugins[0].hosts[1]).toMatchObject({ host: "mcpb", byHand: expect.stringContaining(".mcpb") });
    const { code, stdout, stderr } = await hostpack(["verify", root, "--from", dir]);
    expect(code, stdout + stderr).toBe(0);
  });

  test("starts as its manifest says, with the tools that it lists and its resources", async () => {
    const client = await start();
    const listed = (await client.listTools()).tools.map(({ name, description }) => ({ name, description }));
    expect(listed).toEqual(readJson(root, "manifest.json").tools);
    expect(listed.map(({ name }) => name)).toEqual(["rude", "show", "sure", "token"]);
    expect((await client.readResource({ uri: "kit://page/7" })).contents).toMatchObject([{ text: "Page 7" }]);
  });

  test("a setting that was left empty has its default or no value, and a required one says where to enter it", async () => {
    const client = await start({ note: "" });
    const defaults = { limit: 10, tone: "dry", branches: ["main", "next"], price: "$$5" };
    expect(JSON.parse(await call(client, "show"))).toEqual(defaults);
    expect(await call(client, "token")).toMatch(/is not set.*configure kit under Settings > Extensions/);
  });

  test("what the user entered reaches a tool in its type", async () => {
    const entered = { limit: 3, depth: 0, loud: false, note: 'a "é" b', tone: "warm", price: "6" };
    const client = await start({ ...entered, branches: "a, b", apiToken: "12345" });
    expect(JSON.parse(await call(client, "show"))).toEqual({ ...entered, branches: ["a", "b"] });
    expect(await call(client, "token")).toBe("5");
  });

  test("serves a host that imports it and has no pipes, whatever a tool prints, and ends with that host", async () => {
    const { args, cwd, env } = await launch();
    const child = fork(new URL("built-in-node.mjs", import.meta.url), args, {
      ...{ cwd, env, execArgv: [] },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    onTestFinished(() => void child.kill());
    const written: string[] = [];
    const transport: Transport = {
      start: async () => {},
      send: async (message) => void child.send(`${JSON.stringify(message)}\n`),
      close: async () => {},
    };
    child.on("exit", () => transport.onclose?.());
    child.on("message", (line: string) => {
      written.push(line);
      if (line.startsWith("{")) transport.onmessage?.(JSON.parse(line));
    });
    const client = await connect(transport);
    expect(await call(client, "rude")).toContain("process.exit");
    expect(await call(client, "sure")).toBe("no");
    expect(written.join("")).not.toContain("noise");
    child.disconnect();
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test("the build names all that it leaves out, and warns of none of it", async () => {
    const result = await build({ dir });
    const box = result.plugins[0].boxes.find(({ name }) => name === "mcpb");
    const leftOut = box?.support.filter(({ level }) => level === "unsupported").map(({ kind }) => kind);
    expect(leftOut?.sort()).toEqual(["agent", "bin", "command", "hook", "rule", "server", "skill"]);
    expect(found(result, "warning")).toEqual([]);
    const { stdout } = await hostpack(["build", dir]);
    expect(stdout).toMatch(/not run in Claude Desktop.*left out in Claude Desktop: hook guard.*Open the \.mcpb file/s);
  });

  test("inspect counts its tools, and check finds the missing entry file that the validator passes", async () => {
    const inspected = JSON.parse((await hostpack(["inspect", dir, "--json"])).stdout).plugins[0];
    expect(inspected.costs.find(({ host }) => host === "mcpb").standing.items.map(({ id }) => id)).toContain("show");
    const servers = inspected.parts.filter(({ kind }) => kind === "server").map(({ name }) => name);
    expect(servers.sort()).toEqual(["desk", "far"]);
    const copy = tempFolder();
    fs.cpSync(root, copy, { recursive: true });
    const errors = async () => found(JSON.parse((await hostpack(["check", copy, "--json"])).stdout), "error");
    expect(await errors()).toEqual([]);
    fs.rmSync(path.join(copy, "server/index.cjs"));
    expect(await errors()).toEqual(["script-missing manifest.json"]);
  });

  test("testPlugin stands in for Claude Desktop, which pluginHosts leaves out", async () => {
    const plugin = await testPlugin("mcpb", { dir, settings: { limit: 4, branches: ["x", "y"] } });
    onTestFinished(plugin.dispose);
    expect(JSON.parse((await plugin.call("show")).text)).toMatchObject({ limit: 4, branches: ["x", "y"] });
    await expect(plugin.fire("guard", { tool: { kind: "shell", command: "ls" } })).rejects.toThrow("Claude Desktop");
    expect(pluginHosts({ dir })).toEqual(["claude"]);
  });
});

test("what the validator would refuse is left out of the manifest and reported, and an author is made up for", async () => {
  const papers = { author: "Lab <lab@localhost>", homepage: "example.com", repository: "git@example.com:lab/kit.git" };
  for (const given of [papers, { repository: "lab/kit" }]) {
    const built = await buildProject({
      ...withBundle('icon: "icon.svg"'),
      "icon.svg": "<svg/>",
      "package.json": JSON.stringify({ version: "1.0.0", ...given }),
      "tools/now.ts": tool('() => "noon"'),
    });
    await mcpb("validate", path.join(built.dist, "mcpb/kit/manifest.json"));
    expect(built.plugins[0].boxes[0].support.flatMap(({ option }) => option ?? []).sort()).toEqual(
      given === papers ? ["author.email", "homepage", "icon", "repository"] : ["icon"],
    );
    expect(built.json("mcpb/kit/manifest.json").author).toEqual({ name: given === papers ? "Lab" : "kit" });
  }
});

test("a hook that sees the calls of the bundle's tools is warned of", async () => {
  const built = await buildProject({
    ...withBundle("", '"claude", '),
    "tools/now.ts": tool('() => "noon"'),
    "hooks/all.ts": hook('event: "PreToolUse"'),
    "hooks/named.ts": hook('event: "PostToolUse", tools: [ref.tool("now")]'),
    "hooks/own.ts": hook('event: "PreToolUse", tools: [{ server: "kit" }]'),
    "hooks/far.ts": hook('event: "PreToolUse", tools: ["shell", { server: "github" }]'),
    "hooks/scoped.ts": hook('event: "PreToolUse", hosts: ["claude"]'),
    "hooks/start.ts": hook('event: "SessionStart"'),
  });
  expect(found(built, "warning").sort()).toEqual(
    ["all", "named", "own"].map((name) => `hook-bypassed hooks/${name}.ts`),
  );
});

test.each([
  [{ "commands/ship.md": "---\ndescription: Ships.\n---\nShip." }, "holds only tools and resources"],
  [{ "tools/list.ts": tool('() => "a"', "", 'needs: ["projectDir"],') }, "a chat has no project folder"],
  [{ "tools/tell.ts": tool('() => `Run ${ref.bin("greet")}`'), "bin/greet.ts": "" }, "this box holds no bins"],
])("a bundle that could not work fails the build: %#", async (files, cause) => {
  const { diagnostics } = await build({ dir: makeProject({ ...withBundle(), ...files }) });
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
    { message: expect.stringContaining(cause) },
  ]);
});
