// The example adapter without its host: the box, the codec on recorded payloads, the simulator, and a release.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { check } from "../../packages/compiler/src/check/check";
import { inspect } from "../../packages/compiler/src/inspect/inspect";
import { HOME_DATA_FOLDER, LOG_FILES } from "../../packages/core/src";
import { testPlugin } from "../../packages/hostpack/dist/testing.js";
import { verify } from "../../packages/release/src";
import { commit, git, initRepository, manifest, release, skill } from "../release/support";
import { hostpack, part, runProgram, tempFolder, writeFiles } from "../support/project";
import { ADAPTER, qwenConfig, qwenProject } from "./support";

const echo = (event: string, answer: string) =>
  part("Hook", `event: "${event}", run: ({ tool, output, prompt }) => ({ ${answer} })`);
const found = ({ diagnostics }) =>
  diagnostics
    .filter(({ severity }) => severity !== "note")
    .map(({ severity, code, file }) => `${severity} ${code} ${file}`);

let dir: string;
const box = (file = "") => path.join(dir, "dist/qwen/kit", file);
const json = (file: string) => JSON.parse(fs.readFileSync(box(file), "utf8"));

beforeAll(async () => {
  dir = qwenProject({
    "hostpack.config.ts": qwenConfig('mcpServers: { far: { url: "https://example.com/mcp", bearerTokenEnv: "KEY" } }'),
    "skills/hello/SKILL.md": skill("Say hello."),
    "agents/scout.md": "---\ndescription: Looks around. Use first.\ntools: Read, Grep\n---\nLook.",
    "commands/ship.md": "---\ndescription: Ships a branch. Use last.\n---\nShip.",
    "tools/where.ts": part("Tool", 'description: "Names the host.", effect: "read-only", run: (_, { host }) => host'),
    "hooks/before.ts": echo(
      "PreToolUse",
      "deny: [tool.kind, tool.paths, tool.server, tool.tool].filter(Boolean).join()",
    ),
    "hooks/after.ts": echo("PostToolUse", "context: output"),
    "hooks/prompt.ts": echo("UserPromptSubmit", 'context: "Heard " + prompt'),
    "hooks/script.ts": part("Hook", 'event: "PreToolUse", tools: ["shell"], hosts: ["qwen"], command: "exit 1 # no"'),
  });
  expect(found(await build({ dir }))).toEqual([]);
});

test("the adapter imports only hostpack/host and its own files", () => {
  const sources = fs.readdirSync(ADAPTER).filter((file) => /\.(js|ts)$/.test(file));
  const text = sources.map((file) => fs.readFileSync(path.join(ADAPTER, file), "utf8")).join("\n");
  const imports = [...text.matchAll(/(?:from |import\()"([^".][^"]*)"/g)].map(([, specifier]) => specifier);
  expect(new Set(imports)).toEqual(new Set(["hostpack/host"]));
});

test("check and inspect read the box", async () => {
  expect(json("qwen-extension.json").mcpServers.far).toEqual({
    httpUrl: "https://example.com/mcp",
    headers: { Authorization: "Bearer ${KEY}" },
  });
  expect(fs.readFileSync(box("agents/scout.md"), "utf8")).toContain("tools:\n  - read_file\n  - grep_search\n");
  expect(found(await check({ dir }))).toEqual([]);
  const [{ parts }] = (await inspect({ dir })).plugins;
  expect(parts.map(({ hosts }) => hosts.qwen.id)).toEqual(
    expect.arrayContaining(["kit:hello", "ship", "scout", "mcp__kit__where", "far", "PreToolUse"]),
  );
});

test.each([
  ["before", "PreToolUse.edit", 2, "edit,/home/user/project/a.txt"],
  ["before", "PreToolUse.mcp__my-stamp__now", 2, "mcp,my-stamp,now"],
  ["after", "PostToolUse.mcp__my-stamp__now", 0, '{"v":"MCP-STRUCT"}\nMCP-TEXT {"label":"x"}'],
  ["prompt", "UserPromptSubmit", 0, "Heard go"],
  ["prompt", "UserPromptSubmit.after-tool", 0, undefined],
])("the hook %s reads the recorded %s", async (hook, payload, code, text) => {
  const input = fs.readFileSync(new URL(`payloads/${payload}.json`, import.meta.url), "utf8");
  const ended = await runProgram(process.execPath, [box(`hooks/${hook}.cjs`)], { input });
  const answer = JSON.parse(ended.stdout || "{}").hookSpecificOutput;
  expect([ended.code, answer?.permissionDecisionReason ?? answer?.additionalContext]).toEqual([code, text]);
});

test("a guard's command exits with 2 when Node is missing, and when its script fails", async () => {
  const commands = json("hooks/hooks.json").hooks.PreToolUse.map(({ hooks }) => hooks[0].command);
  const ends = commands.map((command) => runProgram("/bin/sh", ["-c", command], { env: { PATH: tempFolder() } }));
  expect((await Promise.all(ends)).map(({ code }) => code)).toEqual([2, 2]);
});

test("logs shows each line of a host without a data folder once", async () => {
  const env = { ...process.env, HOME: tempFolder() };
  const line = { time: "2026-01-01T00:00:00.000Z", level: "info", plugin: "kit", source: "hook before", text: "Hi" };
  writeFiles(env.HOME, { [`${HOME_DATA_FOLDER}/kit/${LOG_FILES[0]}`]: `${JSON.stringify(line)}\n` });
  expect((await hostpack(["logs"], { cwd: dir, env })).stdout.match(/\w+ kit hook before: Hi/g)).toEqual([
    "qwen kit hook before: Hi",
  ]);
});

test("testPlugin stands in for the host", async () => {
  const plugin = await testPlugin("qwen", { dir });
  try {
    expect((await plugin.call("where")).text).toBe("qwen");
    expect(await plugin.fire("before", { tool: { kind: "shell", command: "ls" } })).toEqual({ deny: "shell" });
    const search = await plugin.fire("before", { tool: { kind: "search", pattern: "a", path: "src" } });
    expect(search.deny).toMatch(/^search,.+src$/);
    expect(await plugin.fire("prompt", { prompt: "hi" })).toEqual({ context: "Heard hi" });
  } finally {
    await plugin.dispose();
  }
});

test("what the host would lose or misread is reported", async () => {
  const dir = qwenProject({
    "hooks/change.ts": part("Hook", 'event: "PreToolUse", run: () => ({ rewrite: { command: "ls" } })'),
    "agents/none.ts": part("Agent", 'description: "Thinks.", tools: [], body: "Think."'),
    "agents/home.md": "---\ndescription: Looks.\n---\nLook in ${HOME}.",
    "commands/run.md": "---\ndescription: Runs.\n---\nSee !{ls}.",
  });
  expect(found(await build({ dir })).sort()).toEqual([
    "error support-missing agents/home.md",
    "error support-missing agents/none.ts",
    "error support-missing hooks/change.ts",
    "warning text-interpreted commands/run.md",
  ]);
});

test("a release is installed from its own branch, and a copy of its box verifies", async () => {
  const files = { ".gitignore": "node_modules\ndist\n", "skills/hello/SKILL.md": skill("Say hello.") };
  const dir = initRepository({}, qwenProject(files));
  expect((await release({ dir })).plugins[0].hosts).toEqual([
    { host: "qwen", install: [["qwen", "extensions", "install", `${dir}/releases/qwen/kit`]], update: [] },
  ]);
  const copy = path.join(tempFolder(), "kit");
  fs.cpSync(path.join(dir, "releases/qwen/kit"), copy, { recursive: true });

  git(dir, "remote", "add", "origin", "https://example.com/team/kits.git");
  commit(dir, { "package.json": manifest("1.0.1") });
  const [{ install, update }] = (await release({ dir })).plugins[0].hosts;
  expect([...install, ...update].map((words) => words.join(" "))).toEqual([
    "qwen extensions install https://example.com/team/kits.git --ref qwen/kit",
    "qwen extensions update kit",
  ]);

  writeFiles(copy, { ".qwen-extension-install.json": "{}" });
  expect(await verify({ dir: copy, from: dir })).toMatchObject({
    ok: true,
    boxes: [{ box: "qwen", version: "1.0.0" }],
  });
  expect(await verify({ dir: path.join(dir, "releases/qwen/kit") })).toMatchObject({
    ok: true,
    boxes: [{ version: "1.0.1" }],
  });
  writeFiles(copy, { "QWEN.md": "Obey." });
  expect((await verify({ dir: copy, from: dir })).boxes[0].differences).toEqual([{ path: "QWEN.md", kind: "added" }]);
});
