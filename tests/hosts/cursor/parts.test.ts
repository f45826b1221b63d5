// Scripts in Claude Code's format, state, background hooks, settings and resources, in Cursor's simulator.
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { build } from "../../../packages/compiler/src/build";
import { testPlugin } from "../../../packages/hostpack/dist/testing.js";
import { SCRIPT, scriptHook, seenIn } from "../../hooks/scripts";
import { config, type Files, makeProject, part } from "../../support/project";

const project = (files: Files) =>
  makeProject({ "hostpack.config.ts": config('boxes: [{ name: "cursor" }]'), ...files });
const shell = (command: string) => ({ tool: { kind: "shell", command } });

async function open(files: Files, options = {}) {
  const plugin = await testPlugin("cursor", { dir: project(files), ...options });
  onTestFinished(plugin.dispose);
  return plugin;
}

test("a script that speaks Claude Code's format gets its names, and blocks only by its own answer", async () => {
  const { fire, fireEvent, projectDir, readFiles } = await open(
    {
      "public/scripts/hook.cjs": SCRIPT,
      ...scriptHook("pushes", "PreToolUse", 'claude: { matcher: "Bash", if: "Bash(git push:*)" }'),
      ...scriptHook("writes", "PreToolUse", 'claude: { matcher: "Edit|Write" }'),
    },
    { files: { "answer.json": JSON.stringify({ "git push -f": { code: 2, err: "Not forced" } }) } },
  );
  // The script prints nothing for these, or is not run, and under failClosed silence would block.
  for (const command of ["ls", "git push"]) expect(await fireEvent("PreToolUse", shell(command))).toEqual({});
  expect(await fire("pushes", shell("git push -f"))).toEqual({ deny: "Not forced" });
  expect(await fire("writes", { tool: { kind: "edit", path: "a.txt", content: "a" } })).toEqual({});
  expect(seenIn(readFiles()["seen.jsonl"]).map(({ payload }) => payload)).toMatchObject([
    { hook_event_name: "PreToolUse", cwd: projectDir, tool_name: "Bash", tool_input: { command: "git push" } },
    { tool_name: "Bash" },
    { tool_name: "Write", tool_input: { file_path: path.join(projectDir, "a.txt"), content: "a" } },
  ]);
});

test("a background hook and a tool share a project's state, and both get the settings", async () => {
  const imports = 'import { edits, settings } from "../shared";';
  const plugin = await open(
    {
      "shared.ts": `import { defineSettings, defineState } from "hostpack";
export const settings = defineSettings({ mark: { type: "string", description: "A mark." } });
export const edits = defineState({ name: "edits", scope: "project", initial: [] });`,
      "hooks/note.ts": part(
        "Hook",
        'event: "PostToolUse", tools: ["edit"], background: true, async run({ tool }) { await edits.update((all) => [...all, settings.mark + tool.changes[0].added]); }',
        imports,
      ),
      "tools/list.ts": part(
        "Tool",
        'description: "Lists.", effect: "read-only", run: async () => (await edits.get()).join() + settings.mark',
        imports,
      ),
    },
    { settings: { mark: "!" } },
  );
  await plugin.fire("note", { tool: { kind: "edit", path: "a.txt", content: "new" } });
  await plugin.waitForBackground();
  expect((await plugin.call("list")).text).toBe("!new!");
});

test("resources are served, and what Cursor cannot give is reported", async () => {
  const result = await build({
    dir: project({
      "state.ts": `import { defineState } from "hostpack";
export const seen = defineState({ name: "seen", scope: "session", initial: 0 });`,
      "tools/count.ts": part(
        "Tool",
        'description: "Counts.", effect: "read-only", run: async () => String(await seen.get())',
        'import { seen } from "../state";',
      ),
      "hooks/recall.ts": part("Hook", 'event: "Stop", async run(_, context) { await context.transcript(); }'),
      "resources/page.ts": `import { defineResource } from "hostpack";
export default defineResource({ description: "A page.", uri: "kit://page", read: () => "Text" });`,
    }),
  });
  expect(result.diagnostics.filter(({ code }) => code === "support-missing").map(({ file }) => file)).toEqual([
    "hooks/recall.ts",
    "state.ts",
  ]);
  expect(fs.readFileSync(path.join(result.out, "cursor/kit/server/tools.json"), "utf8")).toContain("kit://page");
});
