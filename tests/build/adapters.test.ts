// What a build does with an adapter from outside, and with the boxes that a plugin leaves out.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { check } from "../../packages/compiler/src/check/check";
import { pluginHosts } from "../../packages/hostpack/dist/testing.js";
import { git, makeRepository, release } from "../release/support";
import {
  buildProject,
  config,
  hostpack,
  listFiles,
  makeProject,
  part,
  REPOSITORY,
  runProgram,
} from "../support/project";

const HOST_KIT = JSON.stringify(pathToFileURL(path.join(REPOSITORY, "packages/hostpack/dist/host.js")).href);
const ACME = '{ name: "acme", adapter: "./acme/adapter.mjs" }';

/** A host with a flat hooks file, no marketplace, and no emitter for anything but hooks. */
const acme = (changes = "") => ({
  "acme/adapter.mjs": `import { deliverRules, NATIVE, option, placeHooks, serveTools } from ${HOST_KIT};
    export default { apiVersion: 1, name: "acme", runtime: "./runtime.mjs",
      facts: { title: "Acme", command: "acme", testedVersion: "1.0.0", hookSupport: [], toolPatterns: { shell: ["sh"] },
        blocks: { hook: option.block({ label: option.text }) }, projectDirSupport: NATIVE,
        installCommands: ({ folder }) => [["add", folder]], mcpToolName: (_, server, tool) => server + tool, mcpPattern: (server) => server },
      box: { name: "acme", manifestPath: "acme.json", runtimeName: (_, { name }) => name,
        emit: { hook: (hooks, packing) => packing.addJson("hooks.json", Object.fromEntries(
          placeHooks(packing, hooks, "hooks").map(({ hook, path }) => [path, hook.blocks.acme]))) },
        finish: (packing) => packing.addJson("acme.json", { name: packing.plugin.name }) },
      ${changes} };`,
  "acme/runtime.mjs": `import { describeCall } from "hostpack/host";
    export const codec = { host: "acme", projectDir: () => ".", dataDir: () => undefined,
      decode: ({ event }, raw) => ({ event, raw, cwd: ".", tool: describeCall("shell", "sh", { command: raw.line }) }),
      encode: (_, { deny }) => ({ stop: deny }) };`,
});
const guard = part(
  "Hook",
  'event: "PreToolUse", acme: { label: "G" }, run: ({ tool }, { host }) => ({ deny: host + " " + tool.command })',
);
const skill = "---\ndescription: Use when asked.\n---\nHi.";
const found = ({ diagnostics }) => diagnostics.map(({ severity, code, file }) => `${severity} ${code} ${file}`);

test("an adapter needs only facts, a box and a codec, and each part without an emitter is reported", async () => {
  const built = await buildProject({
    ...acme(),
    "hostpack.config.ts": config(`boxes: [${ACME}]`),
    "hooks/guard.ts": guard,
    "skills/hi/SKILL.md": skill,
    "bin/hi.ts": "console.log(1)",
  });
  expect(listFiles(path.join(built.dist, "acme/kit"))).toEqual([
    "acme.json",
    "hooks.json",
    "hooks/guard.cjs",
    "hooks/guard.lines.json",
    "lib/hostpack/hook-extras.cjs",
  ]);
  expect(built.json("acme/kit/hooks.json")).toEqual({ "hooks/guard.cjs": { label: "G" } });
  expect(found(built)).toEqual(["warning support-missing bin/hi.ts", "warning support-missing skills/hi/SKILL.md"]);
  const fired = await runProgram(process.execPath, [path.join(built.dist, "acme/kit/hooks/guard.cjs")], {
    input: '{"line":"ls"}',
  });
  expect(JSON.parse(fired.stdout)).toEqual({ stop: "acme ls" });

  const cwd = built.dir;
  expect((await hostpack(["build", "--box", "acme"], { cwd })).stdout).toContain(
    "Install in Acme:\n  acme add ./dist/acme/kit",
  );
  expect(await hostpack(["build", "--box", "acne"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("agent-plugins, acme;"),
  });
  expect((await hostpack(["install", "--host", "acme"], { cwd })).stderr).toContain(
    "The adapter for Acme has no installer",
  );
  expect(found(await check({ dir: cwd }))).toContain("note adapter-incomplete undefined");
  expect(pluginHosts({ dir: cwd })).toEqual(["acme"]);
});

test("a tool that a box has no emitter for fails the build", async () => {
  const tool = part("Tool", 'description: "T.", effect: "read-only", run: () => "x"');
  const dir = makeProject({ ...acme(), "hostpack.config.ts": config(`boxes: [${ACME}]`), "tools/t.ts": tool });
  expect(found(await build({ dir }))).toEqual(["error support-missing tools/t.ts"]);
});

test.each([
  ["apiVersion: 2", "its apiVersion is 2, and this hostpack takes 1"],
  ['box: { name: "acme", emit: {} }', "its box.manifestPath is missing or not valid"],
  ['name: "other"', "it is for the host other"],
  ['runtime: "./gone.mjs"', "cannot be bundled"],
  ["get facts() { throw new Error('broken') }", "broken"],
])("an adapter with %s is refused with the cause", async (change, cause) => {
  const dir = makeProject({
    ...acme(change),
    "hostpack.config.ts": config(`boxes: [${ACME}]`),
    "hooks/guard.ts": guard,
  });
  const { ok, diagnostics } = await build({ dir });
  expect(ok).toBe(false);
  expect(diagnostics).toMatchObject([{ code: "adapter-invalid", message: expect.stringContaining(cause) }]);
});

test("a project that has not imported a host does not know its name", async () => {
  const dir = makeProject({ ...acme(), "hooks/guard.ts": guard });
  expect(found(await build({ dir }))).toEqual(["error option-unknown hooks/guard.ts"]);
});

test("a body is asked only for the boxes that the plugin builds, and the other default hosts keep their names", async () => {
  const built = await buildProject({
    "hostpack.config.ts": config('boxes: ["claude"]'),
    "skills/hi/skill.ts": part(
      "Skill",
      'description: "Use when asked.", codex: { name: "x" }, body: ({ box }) => ({ claude: "Hi" })[box]',
    ),
    "native/codex/extra.txt": "Unused.",
  });
  expect(built.read("claude/kit/skills/hi/SKILL.md")).toMatch(/\nHi\n$/);
  expect(fs.readdirSync(built.dist)).not.toContain("codex");
  expect(pluginHosts({ dir: built.dir })).toEqual(["claude"]);
});

test.each([
  ["claude", true],
  ["official-claude-kit", true],
  ["my-claude-kit", false],
])("the build and check agree on the name %s", async (name, isRefused) => {
  const dir = makeProject({
    "hostpack.config.ts": config().replace('"kit"', `"${name}"`),
    "skills/hi/SKILL.md": skill,
  });
  const codes = (await check({ dir })).diagnostics.map(({ code }) => code);
  expect(codes).toEqual([isRefused ? "name-invalid" : "plugin-name-reserved"]);
});

test("a box with neither a catalogue nor a branch is installed from a clone", async () => {
  const dir = makeRepository({ ...acme(), "hostpack.config.ts": config(`boxes: [${ACME}]`) });
  git(dir, "remote", "add", "origin", "https://example.com/team/kits.git");
  const [{ install, update }] = (await release({ dir })).plugins[0].hosts;
  expect([...install, ...update].map((words) => words.join(" "))).toEqual([
    "git clone https://example.com/team/kits.git ./kits",
    "acme add ./kits/releases/acme/kit",
    "git -C ./kits pull",
  ]);
});

test("an adapter gets rules from one helper, and is told of each moment and scope of state that its host lacks", async () => {
  const files = acme();
  const built = await buildProject({
    "acme/adapter.mjs": files["acme/adapter.mjs"]
      .replace("emit: {", "emit: { rule: deliverRules, tool: serveTools,")
      .replace("hook.blocks.acme", "hook.event")
      .replace(
        "hookSupport: []",
        'hookSupport: [{ events: ["SubagentStart"], support: { level: "unsupported", detail: "no" } }]',
      ),
    "acme/runtime.mjs": `${files["acme/runtime.mjs"]} export const server = { host: "acme" };`,
    "hostpack.config.ts": config(`boxes: [${ACME}]`),
    "rules/style.md": "---\napply: always\n---\nBe brief.",
    "tools/count.ts": part(
      "Tool",
      'description: "Counts.", effect: "read-only", run: () => "1"',
      'import { defineState } from "hostpack"; for (const scope of ["session", "project"]) defineState({ name: scope, scope, initial: 0 });',
    ),
  });
  expect(built.json("acme/kit/hooks.json")).toEqual({ "hooks/_rules-SessionStart.cjs": "SessionStart" });
  expect(built.diagnostics.filter(({ severity }) => severity === "warning").map(({ message }) => message)).toEqual([
    expect.stringContaining("the reach into subagents of the rule style"),
    expect.stringContaining("a tool's use of the state session: it does not tell a tool which session"),
  ]);
});
