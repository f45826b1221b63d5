import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inspect } from "../../packages/compiler/src/inspect/inspect";
import { skill } from "../check/boxes";
import { buildProject, config, makeProject, part, REPOSITORY } from "../support/project";

const FILES = {
  "hostpack.config.ts": config(`server: { name: "stamp" }, mcpServers: { far: { url: "https://example.com/mcp" } }`),
  "skills/greet/SKILL.md": skill("greet"),
  "skills/greet/scripts/wave.ts": "console.log(1);",
  "agents/reviewer.md": skill("reviewer"),
  "tools/wipe.ts": part("Tool", 'description: "Wipes.", effect: "destructive", input: z.object({}), run: () => ""'),
  "hooks/guard.ts": part(
    "Hook",
    'event: "PreToolUse", tools: ["read"], hosts: ["claude", "copilot"], run: () => ({ deny: no })',
    'import { no } from "tiny";',
  ),
  "hooks/old.ts": part("Hook", `event: "Stop", hosts: ["codex"], command: "npx -y tidy"`),
  "bin/hello.ts": "console.log(1);",
  "node_modules/tiny/package.json": JSON.stringify({ name: "tiny", version: "1.2.3", license: "ISC" }),
  "node_modules/tiny/index.js": 'exports.no = "No.";',
  "node_modules/tiny/LICENSE": "Copyright the authors of tiny",
  "node_modules/unused/package.json": JSON.stringify({ name: "unused", version: "1.0.0" }),
};

const built = await buildProject(FILES);
const [plugin] = (await inspect({ dir: built.dir })).plugins;

const grid = ({ parts }) =>
  parts.map(({ kind, name, hosts }) => `${kind} ${name}: ${Object.values(hosts).map(({ level }) => level)}`);

test("each part is native, emulated or absent in each host, and says why", () => {
  expect(grid(plugin)).toEqual([
    "skill greet: native,native,native",
    "agent reviewer: native,emulated,native",
    "tool wipe: native,native,native",
    "server far: native,native,native",
    "server stamp: native,native,native",
    "hook guard: native,absent,native",
    "hook old: absent,native,absent",
    expect.stringMatching(/^bin hello: native,/),
  ]);
  const hostsOf = (name) => plugin.parts.find((each) => each.name === name).hosts;
  expect(Object.values(hostsOf("wipe")).map(({ id }) => id)).toEqual([
    "mcp__plugin_kit_stamp__wipe",
    "mcp__stamp__wipe",
    "stamp-wipe",
  ]);
  expect(hostsOf("guard").codex.notes).toEqual(["it is scoped to other hosts"]);
  expect(hostsOf("reviewer").codex.notes[0]).toContain("skill");
  expect(plugin.brokenIn).toEqual([]);
});

test("a background hook is marked, and the hook that shares its entry is not", async () => {
  const dir = makeProject({
    "hooks/audit.ts": part("Hook", 'event: "PreToolUse", background: true, run() {}'),
    "hooks/guard.ts": part("Hook", 'event: "PreToolUse", run: () => ({ deny: "No." })'),
  });
  const [{ code }] = (await inspect({ dir })).plugins;
  expect(Object.fromEntries(code.map(({ name, starts }) => [name, starts]))).toEqual({
    audit: "before a tool runs, in the background",
    guard: "before a tool runs",
  });
});

test("code is listed once for all hosts, under the author's files", () => {
  expect(plugin.code.map(({ name, file, launches }) => [name, file, launches.length]).sort()).toEqual([
    ["far", "hostpack.config.ts", 3],
    ["greet/wave.cjs", "skills/greet/scripts/wave.ts", 3],
    ["guard", "hooks/guard.ts", 2],
    ["hello", "bin/hello.ts", 3],
    ["old", "hooks/old.ts", 1],
    ["stamp", "hostpack.config.ts", 3],
  ]);
  const entry = (name) => plugin.code.find((each) => each.name === name);
  expect(entry("guard")).toMatchObject({ sees: ["file reads"], uses: ["block"] });
  expect(entry("stamp").can).toEqual(["wipe (destructive)"]);
  expect(entry("old").unpinned).toEqual(["tidy"]);
  expect(entry("far").urls).toEqual(["https://example.com/mcp"]);
  expect(plugin.otherCode).toEqual([]);
});

test("bundled packages are listed, and each box carries the notices of its own", () => {
  expect(plugin.packages).toEqual([
    { name: "tiny", version: "1.2.3", license: "ISC" },
    { name: "zod", version: expect.stringMatching(/^4\./), license: "MIT" },
  ]);
  for (const box of ["claude", "codex", "agent-plugins"]) {
    const notices = built.read(`${box}/kit/THIRD_PARTY_NOTICES.md`);
    expect(notices).toContain("Permission is hereby granted");
    expect(notices.includes("Copyright the authors of tiny"), box).toBe(box !== "codex");
  }
});

test("the built folder gives the same answers without running anything", async () => {
  const { from, plugins } = await inspect({ dir: built.dist });
  expect(from).toBe("folder");
  expect(plugins).toHaveLength(1);
  expect(plugins[0].costs).toEqual(plugin.costs);
  expect(plugins[0].packages).toEqual(plugin.packages);
  expect(grid(plugins[0]).slice(0, 6)).toEqual(grid(plugin).slice(0, 6));
  expect(plugins[0].code.map(({ kind }) => kind)).toEqual(plugin.code.map(({ kind }) => kind));
});

test("a workspace shows each plugin, and their listings together", async () => {
  const { ok, plugins, marketplace } = await inspect({ dir: join(REPOSITORY, "examples/marketplace") });
  expect(ok).toBe(true);
  expect(plugins.length).toBeGreaterThan(1);
  const alone = plugins.map(({ costs }) => costs[0].budgets[0].needed);
  expect(Math.max(...alone)).toBeGreaterThan(0);
  expect(marketplace.together[0].budgets[0].needed).toBe(alone.reduce((total, needed) => total + needed));
});

test("a tree that does not build gets its errors and no report, and nothing is written", async () => {
  const dir = makeProject({ "skills/greet/SKILL.md": skill("greet"), "tools/bad.ts": "export default {" });
  expect(await inspect({ dir })).toMatchObject({ ok: false, plugins: [], diagnostics: [{ file: "tools/bad.ts" }] });
  expect(existsSync(join(dir, "dist"))).toBe(false);
});
