import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { check, checkPlan } from "../../packages/compiler/src/check/check";
import { planBuild } from "../../packages/compiler/src/plan/plan-build";
import { config, hostpack, makeProject, part, REPOSITORY, tempFolder } from "../support/project";
import { claude, skill, writeBox } from "./boxes";
import { BROKEN } from "./broken";

const problems = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity !== "note");
const brief = (result) => problems(result).map(({ code, file, line }) => `${code} ${file}${line ? `:${line}` : ""}`);
const tool = part("Tool", 'description: "Stamps.", effect: "read-only", run: () => "ok"');

test("the example passes strictly, as source and as built", async () => {
  const [dir, out] = [join(REPOSITORY, "examples/lab-kit"), join(tempFolder(), "dist")];
  await build({ dir, out });
  for (const result of [await check({ dir, strict: true }), await check({ dir: out, strict: true })]) {
    expect(problems(result)).toEqual([]);
    expect(result.plugins).toEqual([{ name: "lab-kit", hosts: ["claude", "codex", "copilot"] }]);
  }
});

test("nothing that the build generates is a finding", async () => {
  const events = [
    "SessionStart",
    "UserPromptSubmit",
    "PostToolUse",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "SessionEnd",
  ];
  const stamp = 'import stamp from "../tools/stamp";';
  const dir = makeProject({
    "hostpack.config.ts": config('mcpServers: { docs: { url: "https://example.com/mcp" } }'),
    "tools/stamp.ts": tool,
    "hooks/guard.ts": part(
      "Hook",
      'event: "PreToolUse", tools: ["shell", "edit", stamp], resident: true, run() {}',
      stamp,
    ),
    "hooks/lint.ts": part(
      "Hook",
      'event: "Stop", hosts: ["claude", "codex"], command: \'sh "${PLUGIN_ROOT}/lint.sh"\'',
    ),
    "lint.sh": "true\n",
    ...Object.fromEntries(
      events.map((event) => [`hooks/on-${event.toLowerCase()}.ts`, part("Hook", `event: "${event}", run() {}`)]),
    ),
    "agents/reviewer.ts": part(
      "Agent",
      'description: "Reviews.", tools: ["read", "search", "web", "edit", stamp], body: "Go."',
      stamp,
    ),
    "skills/greet/skill.ts": part(
      "Skill",
      'description: "Greets.", invocation: "user", allowedTools: ["shell"], body: md`Costs $1. Run ${ref.script("hi")}.`',
    ),
    "skills/greet/scripts/hi.ts": "console.log(1);",
  });
  const plan = await planBuild({ dir });
  expect(plan.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(problems(await checkPlan(plan))).toEqual(problems(plan));
});

test("findings point at the author's files, once for all boxes, and nothing is written", async () => {
  const dir = makeProject({
    "package.json": '{ "version": "1.0.0" }',
    "hostpack.config.ts": config('mcpServers: { docs: { command: "npx", args: ["docs-server"] } }'),
    "skills/greet/SKILL.md": "\n---\n# A comment\ndescription: Greets: warmly\n---\n\nSee [the guide](guide.md).\n",
    "skills/helper/skill.ts": part("Skill", '\ndescription: "Helps.", body: "Call mcp__plugin_kit_kit__stomp."'),
    "commands/run.md": "---\ndescription: Runs.\n---\nRun.",
    "tools/stamp.ts": tool,
    "hooks/lint.ts": part("Hook", 'event: "Stop", hosts: ["claude"], command: "npx linter"'),
    "native/claude/.lsp.json": '{\n"go": { "command": "gopls" }\n}',
  });
  const result = await check({ dir });
  expect(result.diagnostics.find(({ code }) => code === "description-lacks-trigger")).toMatchObject({
    others: [{ file: "skills/helper/skill.ts", line: 3 }],
  });
  expect(brief(result).sort()).toEqual([
    "component-invalid native/claude/.lsp.json:2",
    "description-lacks-trigger skills/greet/SKILL.md:4",
    "link-broken skills/greet/SKILL.md:7",
    "manifest-incomplete package.json",
    "package-unpinned hooks/lint.ts",
    "package-unpinned hostpack.config.ts",
    "skill-name-vague skills/helper/skill.ts",
    "tool-missing skills/helper/skill.ts",
  ]);
  expect(result.diagnostics.find(({ code }) => code === "link-broken").boxes).toEqual([
    "claude",
    "codex",
    "agent-plugins",
  ]);
  expect(existsSync(join(dir, "dist"))).toBe(false);
});

test("the build's findings come once, and the config can ignore warnings", async () => {
  const dir = makeProject({
    "hostpack.config.ts": config('check: { ignore: ["description-lacks-trigger", "no-such-code"] }'),
    "skills/greet/SKILL.md": skill("greet", "description: Greets.", "Hello. ".repeat(1200)),
    "skills/long/SKILL.md": skill("long", `description: Use when ${"asked ".repeat(300)}`),
  });
  const codes = problems(await check({ dir })).map(({ code }) => code);
  // The description is over two caps: the standard's and Claude Code's.
  expect(codes.sort()).toEqual([
    "check-option-invalid",
    "description-too-long",
    "description-too-long",
    "skill-truncated",
  ]);
});

test("the config's budget holds in each host", async () => {
  const dir = makeProject({
    "hostpack.config.ts": config("check: { budget: 100 }"),
    "skills/greet/SKILL.md": skill("greet", `description: Use when${" asked".repeat(30)}`),
  });
  // Codex lists no descriptions, so it stays within the budget.
  expect(problems(await check({ dir }))).toMatchObject([
    {
      code: "budget-exceeded",
      file: "hostpack.config.ts",
      boxes: ["claude"],
      message: expect.stringContaining("201 characters"),
    },
    { code: "budget-exceeded", boxes: ["agent-plugins"], fix: expect.stringContaining("skill greet") },
  ]);
});

test("a workspace's plugins are compared with each other", async () => {
  const member = (name) => ({
    [`plugins/${name}/package.json`]: JSON.stringify({ name, version: "1.0.0", author: "Lab" }),
    [`plugins/${name}/hostpack.config.ts`]: config('server: { name: "lab" }').replace('"kit"', `"${name}"`),
    [`plugins/${name}/tools/stamp.ts`]: tool,
    [`plugins/${name}/skills/greet/SKILL.md`]: skill("greet"),
  });
  const dir = makeProject({
    "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
      export default defineMarketplace({ name: "lab", owner: { name: "Lab" }, plugins: ["plugins/*"] });`,
    ...member("one"),
    ...member("two"),
  });
  expect(brief(await check({ dir }))).toEqual([
    "server-name-clash plugins/two/hostpack.config.ts",
    "server-name-clash plugins/two/hostpack.config.ts",
    "descriptions-alike plugins/two/skills/greet/SKILL.md:3",
  ]);
});

test("readOnly does not evaluate a config", async () => {
  const dir = writeBox(tempFolder(), claude({ "hostpack.config.ts": 'throw new Error("It ran");' }));
  expect(await check({ dir, readOnly: true })).toMatchObject({ ok: true, diagnostics: [] });
  expect(brief(await check({ dir }))).toEqual(["load-failed hostpack.config.ts:1"]);
});

test("the command line: exit codes, JSON, and a plugin's text kept as text", async () => {
  const dir = writeBox(tempFolder(), { ...BROKEN["package-unpinned"][1], ...claude({}, { "\u001b[2J": 1 }) });
  const run = (...args) => hostpack(["check", ...args], { cwd: dir });
  const [plain, strict, ignored, wrong] = await Promise.all([
    run(),
    run("--strict", "--json"),
    run("--strict", "--ignore", "package-unpinned,manifest-key-ignored"),
    run("--ignore", "package-unpined"),
  ]);
  expect([plain.code, strict.code, ignored.code, wrong.code]).toEqual([0, 1, 0, 2]);
  expect(plain.stdout).toBe("Passed: 0 errors, 2 warnings in kit, at the install level, for Claude Code.\n");
  expect(plain.stderr).toContain("warning .mcp.json:3 [package-unpinned] (claude)");
  expect(plain.stderr).toContain('"\\u001b[2J"');
  expect(JSON.parse(strict.stdout)).toMatchObject({ ok: false, diagnostics: [{}, { code: "package-unpinned" }] });
  expect(wrong.stderr).toContain('Write "package-unpinned".');
});

test("the build warns of a skill inside a skill, which Codex lists too, and check does not repeat it", async () => {
  const dir = makeProject({
    "hostpack.config.ts": config(),
    "skills/tidy/SKILL.md": skill("tidy"),
    "skills/tidy/upstream/SKILL.md": skill("tidy"),
  });
  const nested = { code: "skill-nested", boxes: ["codex"], message: expect.stringContaining("upstream/SKILL.md") };
  expect(problems(await planBuild({ dir }))).toMatchObject([nested]);
  expect(problems(await check({ dir })).filter(({ file }) => file?.startsWith("skills/"))).toMatchObject([nested]);
});
