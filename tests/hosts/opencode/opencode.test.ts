import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { check } from "../../../packages/compiler/src/check/check";
import { inspect } from "../../../packages/compiler/src/inspect/index";
import { Callers } from "../../../packages/hosts/src/opencode/entry/callers";
import { server } from "../../../packages/hosts/src/opencode/runtime";
import { configuredPlugins, configurePlugin, removePlugin } from "../../../packages/hosts/src/opencode/user-config";
import { buildProject, config, part, tempFolder, writeFiles } from "../../support/project";

test("a built box reads back whole, and Node can run its bin", async () => {
  const { dist } = await buildProject({
    "hostpack.config.ts": config('boxes: [{ name: "opencode" }]'),
    "bin/hello.ts": 'console.log("hello");',
    "rules/team/house.md": "---\napply: always\n---\nBe brief.\n",
    "tools/ping.ts": part("Tool", 'description: "Pings.", effect: "read-only", run: () => "pong"'),
    "hooks/guard.ts": part("Hook", 'event: "PreToolUse", tools: ["edit"], run: () => ({ deny: "No." })'),
  });
  const box = path.join(dist, "opencode/kit");
  expect((await check({ dir: box })).diagnostics).toEqual([]);
  const { parts } = (await inspect({ dir: box })).plugins[0];
  expect(parts.map(({ kind, name }) => `${kind} ${name}`)).toEqual(
    expect.arrayContaining(["bin hello", "rule team-house", "tool ping", "hook guard"]),
  );
  expect(spawnSync(process.execPath, [path.join(box, "bin/hello")], { encoding: "utf8" }).stdout).toBe("hello\n");
});

test("in version 1 the server's calls from two sessions take turns, and each finds its own session", async () => {
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, tempFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const callers = new Callers({ plugin: "kit", data: { toolsNeedSession: true } });
  const seen = () => server.caller(callers.environment, {}).sessionId;
  await callers.enter("first", { id: "one", rootId: "one" });
  const other = callers.enter("other", { id: "two", rootId: "two" });
  await callers.enter("second", { id: "subagent", rootId: "one" });
  callers.leave("first");
  await new Promise(setImmediate);
  expect(seen()).toBe("one");
  callers.leave("subagent");
  await other;
  expect(seen()).toBe("two");
  callers.clear();
  expect(seen()).toBeUndefined();
});

test("the user's config keeps its comments, line ends and options", () => {
  const [folder, box] = [tempFolder(), tempFolder()];
  writeFiles(box, { "package.json": '{ "name": "kit", "version": "2.0.0" }' });
  const entry = '["git+https://example.com/a.git#opencode/kit", { "a": 1 }]';
  writeFiles(folder, { "opencode.jsonc": `\ufeff{\r\n  // Mine.\r\n  "plugin": ["theirs@1", ${entry}],\r\n}\r\n` });
  const text = () => fs.readFileSync(path.join(folder, "opencode.jsonc"), "utf8");
  configurePlugin(folder, "kit", box);
  expect(configuredPlugins(folder)).toMatchObject([{ name: "theirs" }, { name: "kit", version: "2.0.0", folder: box }]);
  expect(text()).toMatch(/\/\/ Mine\.\r\n.*"a": 1/s);
  removePlugin(folder, "kit");
  expect(configuredPlugins(folder)).toMatchObject([{ name: "theirs" }]);
  expect(text()).not.toMatch(/[^\r]\n/);
});

test.each([
  ['["a", "kit"]', '["a"]'],
  ['["kit", "a"]', '["a"]'],
  ['["a", "kit", "b",]', '["a", "b",]'],
  ['["kit"]', "[]"],
  ['[\n  "a", // Theirs.\n  "kit"\n]', '[\n  "a" // Theirs.\n]'],
  ['[\n  "kit",\n  // Theirs.\n  "a"\n]', '[\n  // Theirs.\n  "a"\n]'],
])("taking the plugin out of %j leaves the rest as written", (before, after) => {
  const folder = tempFolder();
  writeFiles(folder, { "opencode.json": `{ "plugin": ${before} }` });
  removePlugin(folder, "kit");
  expect(fs.readFileSync(path.join(folder, "opencode.json"), "utf8")).toBe(`{ "plugin": ${after} }`);
});

test("a broken config is named, and left as it is", () => {
  const folder = tempFolder();
  writeFiles(folder, { "opencode.json": '{ "plugin": [' });
  expect(() => configurePlugin(folder, "kit", folder)).toThrow("not valid JSON");
  expect(fs.readFileSync(path.join(folder, "opencode.json"), "utf8")).toBe('{ "plugin": [');
});

test("the author's package.json says how scripts load, and nothing about how the box installs", async () => {
  const { json } = await buildProject({
    "hostpack.config.ts": config('boxes: [{ name: "opencode" }]'),
    "skills/greet/SKILL.md": "---\ndescription: Greets. Use when asked to greet.\n---\nHello.\n",
    "public/package.json": '{ "type": "module", "main": "own.js", "files": ["own.js"] }',
  });
  const { type, main, files } = json("opencode/kit/package.json");
  expect([type, main, files]).toEqual(["module", "server.js", undefined]);
});
