import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { check } from "../../../packages/compiler/src/check/check";
import { importPlugins } from "../../../packages/compiler/src/import/import";
import { skill, writeBox } from "../../check/boxes";
import { listFiles, tempFolder } from "../../support/project";

const handler = { type: "command", command: 'sh "${extensionPath}/hooks/guard.sh"', timeout: 5000 };
const EXTENSION = {
  "gemini-extension.json": {
    name: "kit",
    version: "1.2.0",
    description: "A kit.",
    excludeTools: ["web_fetch"],
    mcpServers: { notes: { command: "node", args: ["${extensionPath}${/}notes.cjs"] } },
  },
  "notes.cjs": "",
  "GEMINI.md": "Be brief.\n",
  "skills/greet/SKILL.md": skill("greet"),
  "agents/judge.md": skill("judge", "tools: [read_file, mcp_notes_find]\nmax_turns: 5"),
  "commands/git/ship.toml": 'description = "Ships."\nprompt = """\nShip {{args}}.\n"""\n',
  "commands/status.toml": 'description = "Tells."\nprompt = "Explain !{git status}"\n',
  "hooks/hooks.json": { hooks: { BeforeTool: [{ matcher: "run_shell_command", hooks: [handler] }] } },
  "hooks/guard.sh": "exit 0\n",
};

test("an extension becomes a project that builds it again, and the default boxes too", async () => {
  const to = path.join(tempFolder(), "kit");
  const result = await importPlugins({ from: writeBox(tempFolder(), EXTENSION), to });
  const read = (file: string) => fs.readFileSync(path.join(to, file), "utf8");
  expect(result.diagnostics.filter(({ code, severity }) => code === "import-differs" || severity === "error")).toEqual(
    [],
  );
  const [{ layouts, original, boxes }] = result.plugins;
  expect([layouts, original]).toEqual([
    ["gemini"],
    { skills: 1, agents: 1, commands: 2, hooks: 1, servers: 1, rules: 1 },
  ]);
  expect(boxes.find(({ name }) => name === "gemini").parts).toEqual(original);
  expect(boxes.find(({ name }) => name === "claude").parts).toMatchObject({
    skills: 1,
    agents: 1,
    commands: 2,
    servers: 1,
  });
  expect(read("hostpack.config.ts")).toMatch(
    /from "hostpack\/gemini".*"agent-plugins", gemini\].*PLUGIN_ROOT\}\/notes\.cjs/s,
  );
  expect(read("rules/gemini.md")).toContain("apply: always");
  expect(read("commands/git/ship.md")).toContain("Ship $ARGUMENTS.");
  expect(read("agents/judge.md")).toMatch(/tools: Read\n.*mcp_notes_find.*maxTurns: 5/s);
  expect(listFiles(path.join(to, "native/gemini"))).toEqual([
    "commands/status.toml",
    "gemini-extension.json",
    "hooks/guard.sh",
    "hooks/hooks.json",
  ]);
});

test("check finds what Gemini CLI passes over in silence", async () => {
  const findings = async (files: object) =>
    (await check({ dir: writeBox(tempFolder(), { ...EXTENSION, ...files }) })).diagnostics
      .map(({ code }) => code)
      .sort();
  const hooks = {
    PreToolUse: [{ hooks: [handler] }],
    BeforeTool: [{ matcher: "Bash", hooks: [{ ...handler, timeout: 5, command: "sh ${extensionPath}/gone.sh" }] }],
  };
  expect(await findings({})).toEqual([]);
  expect(await findings({ "hooks/hooks.json": { hooks }, "commands/status.toml": 'prompt = "open' })).toEqual([
    "command-dropped",
    "hook-dropped",
    "hook-dropped",
    "matcher-unmatched",
    "root-unquoted",
    "script-missing",
  ]);
});
