// One file that exports a record of parts.
import { beforeAll, describe, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { testPlugin } from "../../packages/hostpack/dist/testing.js";
import { buildProject, config, makeProject, part } from "../support/project";

const IMPORTS = 'import { defineHook, defineTool, md } from "hostpack";';
const tracker = `${IMPORTS}
export default Object.fromEntries(["list", "delete-all", "run", "kind"].map((id) => [id,
  defineTool({ description: "Does " + id, effect: "write", run: () => "TOOL-CODE " + id })]));`;
const guards = (before = "") => `${IMPORTS} ${before}
export default Object.fromEntries(["rm", "run"].map((word) => [word,
  defineHook({ event: "PreToolUse", tools: ["shell"], run: ({ tool }) => tool.command.startsWith(word) ? { deny: "No " + word } : undefined })]));`;
const errorsOf = async (files) =>
  (await build({ dir: makeProject(files) })).diagnostics.filter(({ severity }) => severity === "error");

describe("a plugin with records", () => {
  const files = {
    "hostpack.config.ts": config('server: { url: "https://example.com/mcp" }'),
    "tools/tracker.ts": tracker,
    "tools/single.ts": part(
      "Tool",
      'description: "d", effect: "write", run: () => md`${all.list}: ${all.list.run()}`',
      'import all from "./tracker";',
    ),
    "hooks/guards.ts": guards(),
    "hooks/late.ts": `${IMPORTS} await null; export default { greet: defineHook({ event: "SessionStart", run: () => ({ context: "Hello" }) }) };`,
    "hooks/careful.ts": part(
      "Hook",
      'event: "PostToolUse", tools: [tracker["delete-all"]], run: () => ({ context: md`Now call ${tracker.list}.` })',
      'import tracker from "../tools/tracker";',
    ),
    "hooks/every.ts": part(
      "Hook",
      'event: "PreToolUse", tools: Object.values(tracker), run: () => ({ deny: "Closed" })',
      'import tracker from "../tools/tracker";',
    ),
    "skills/tidy/skill.ts": part(
      "Skill",
      'description: "d", body: md`Use ${tracker.list}.`',
      'import tracker from "../../tools/tracker";',
    ),
  };
  let built: Awaited<ReturnType<typeof buildProject>>;
  let plugin: Awaited<ReturnType<typeof testPlugin>>;
  beforeAll(async () => {
    built = await buildProject(files);
    plugin = await testPlugin("claude", { dir: built.dir });
  });

  test("has a tool for each key, and none for the file", async () => {
    const listed = built.json("claude/kit/server/tools.json").tools.map(({ name }) => name);
    expect(listed.sort()).toEqual(["delete-all", "kind", "list", "run", "single"]);
    for (const name of ["delete-all", "kind", "run"]) expect((await plugin.call(name)).text).toBe(`TOOL-CODE ${name}`);
    expect(built.diagnostics.map(({ code }) => code)).not.toContain("definition-dropped");
  });

  test("serves them over HTTP too", async () => {
    const { tools } = await import(`${built.dist}/remote/kit_server/tools.cjs`).then((module) => module.default);
    expect((await tools.run()).default.run()).toBe("TOOL-CODE run");
  });

  test("runs each hook of a record, also behind a top-level await", async () => {
    const fire = (hook, command) => plugin.fire(hook, { tool: { kind: "shell", command } });
    expect((await fire("rm", "rm x")).deny).toBe("No rm");
    expect((await fire("run", "run x")).deny).toBe("No run");
    expect((await fire("run", "rm x")).deny).toBeUndefined();
    expect((await plugin.fire("greet")).context).toBe("Hello");
  });

  test("names a record's tools in text and in selectors", async () => {
    const named = "mcp__plugin_kit_kit__list";
    expect(built.read("claude/kit/skills/tidy/SKILL.md")).toContain(named);
    const call = (tool) => ({ tool: { kind: "mcp", tool } });
    expect((await plugin.fire("careful", call("delete-all"))).context).toContain(named);
    expect((await plugin.fire("careful", call("list"))).called).toBe(false);
    expect((await plugin.fire("every", call("kind"))).deny).toBe("Closed");
    expect((await plugin.call("single")).text).toMatch(/mcp__plugin_kit_kit__list.*: TOOL-CODE list/);
  });

  test("keeps the tools' code out of a hook that names them", () => {
    for (const hook of ["careful", "every"])
      expect(built.read(`claude/kit/hooks/${hook}.cjs`)).not.toContain("TOOL-CODE");
    expect(built.read("claude/kit/server/tools.cjs")).toContain("TOOL-CODE");
  });
});

test.each([
  [
    "a wrong option",
    '{ good: tool(), bad: tool({ effect: "wrong" }) }',
    "option-invalid",
    /^In "bad": The option effect/,
  ],
  ["a value that is no tool", "{ good: tool(), bad: 3 }", "export-missing", /^In "bad": .* does not export a tool/],
  ["a missing value", "{ good: tool(), bad: undefined }", "export-missing", /^In "bad": /],
  [
    "a schema that JSON lacks",
    "{ good: tool(), bad: tool({ input: z.object({ at: z.date() }) }) }",
    "schema-invalid",
    /^In "bad": /,
  ],
  ["a key that is no name", '{ "GET /issues": tool() }', "name-invalid", /"GET \/issues"/],
  ["a key that a file has too", "{ other: tool() }", "name-duplicate", /tools\/other.ts and tools\/set.ts/],
  ["no parts", "{}", "export-missing", /does not export a tool/],
])("a record with %s is refused", async (_what, record, code, message) => {
  const errors = await errorsOf({
    "tools/other.ts": part("Tool", 'description: "d", effect: "write", run: () => ""'),
    "tools/set.ts": `${IMPORTS} import { z } from "zod";
      const tool = (more) => defineTool({ description: "d", effect: "write", run: () => "", ...more });
      export default ${record};`,
  });
  expect(errors).toMatchObject([{ code, file: "tools/set.ts", message: expect.stringMatching(message) }]);
});
