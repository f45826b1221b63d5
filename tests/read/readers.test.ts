import { expect, test } from "vitest";
import { readers, readLayouts, readPlugin } from "../support/readers";
import { filesOf, hooks, MCP_SCHEMA, PLUGIN_SCHEMA, skill } from "./files";

const names = (parts) => parts.map((part) => part.name ?? part.event);

test("Claude Code's default places need no manifest", () => {
  const files = filesOf({
    "skills/a/SKILL.md": skill("other"),
    "skills/a/examples/x/SKILL.md": skill("x"),
    "skills/group/b/SKILL.md": skill("b"),
    "skills/c/skill.md": skill("c"),
    "skills/d/SKILL.md": "---\nname: d\n",
    "agents/team/x.md": skill("reviewer"),
    "commands/git/ship.md": "Ship it",
    "hooks/hooks.json": hooks("PreToolUse", { command: "node", args: ["x"] }, "Bash"),
    ".mcp.json": { bare: { command: "node" }, twin: { command: "node" }, remote: { url: "https://example.com" } },
    ".lsp.json": { foo: { command: "foo-ls" } },
    "monitors/monitors.json": [{ name: "tail", command: "tail -f log" }],
    "output-styles/terse.md": "Be terse",
    "bin/run": "#!/bin/sh",
  });
  const [plugin, ...others] = readLayouts(files);
  expect(others).toEqual([]);
  expect(readPlugin(files, "codex")).toBeUndefined();
  expect(plugin).toMatchObject({
    host: "claude",
    name: "folder",
    skills: [{ name: "a", folder: "skills/a", description: "Use when asked about other." }],
    agents: [{ name: "team:reviewer" }],
    commands: [{ name: "git:ship", body: "Ship it" }],
    hooks: [{ event: "PreToolUse", matcher: "Bash", args: ["x"], path: ["hooks", "PreToolUse", 0, "hooks", 0] }],
    servers: [{ name: "bare", file: ".mcp.json" }],
    languageServers: [{ name: "foo" }],
    monitors: [{ name: "tail" }],
    outputStyles: [{ name: "terse" }],
    bins: [{ name: "run" }],
    dropped: { skills: [{ name: "c" }, { name: "b" }], servers: [{ name: "twin" }, { name: "remote" }] },
    problems: [{ code: "frontmatter-invalid", file: "skills/d/SKILL.md" }],
  });
});

test("custom paths add in Claude Code and replace in Codex", () => {
  const files = filesOf({
    ".claude-plugin/plugin.json": {
      name: "kit",
      skills: ["./more/", "./one", "../outside"],
      commands: { go: { content: "Go" }, run: { source: "./run.md" } },
      hooks: "./extra.json",
      mcpServers: { inline: { command: "a" } },
    },
    "skills/a/SKILL.md": skill("a"),
    "more/b/SKILL.md": skill("b"),
    "one/SKILL.md": skill("one"),
    "commands/hidden.md": "x",
    "run.md": "Run",
    "hooks/hooks.json": hooks("Stop", { command: "a" }),
    "extra.json": hooks("SessionStart", { command: "b" }),
    ".mcp.json": { mcpServers: { file: { command: "b" } } },
  });
  const summary = ({ skills, commands, hooks, servers }) => [skills, commands, hooks, servers].map(names);
  expect(summary(readPlugin(files, "claude"))).toEqual([
    ["a", "b", "one"],
    ["go", "run"],
    ["Stop", "SessionStart"],
    ["file", "inline"],
  ]);
  expect(summary(readPlugin(files, "codex"))).toEqual([["b", "one"], [], ["SessionStart"], ["inline"]]);
});

test("Codex finds nested skills, and drops links, bad skills and a hooks file with an extra key", () => {
  const contents = {
    ".codex-plugin/plugin.json": { name: "kit", skills: "ignored" },
    "skills/group/b/SKILL.md": skill("named"),
    "skills/group/b/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
    "skills/bare/SKILL.md": "No frontmatter",
    "skills/linked/SKILL.md": skill("linked"),
    "hooks/hooks.json": { $schema: "x", ...hooks("Stop", { command: "a" }) },
  };
  const links = [{ path: "skills/linked", target: "../x", leads: "inside" }];
  expect(readLayouts(filesOf(contents, { links }))).toMatchObject([
    {
      skills: [{ name: "named", modelInvocable: false }],
      hooks: [],
      dropped: { skills: [{ name: "bare" }], hooks: [{ dropped: expect.stringContaining("$schema") }] },
    },
  ]);
});

test("a standard box gives Codex and Copilot each their own extension, and wins over the native manifest", () => {
  const files = filesOf({
    "plugin.json": {
      $schema: PLUGIN_SCHEMA,
      name: "kit",
      extensions: { "com.openai": { hooks: "./com.openai/hooks.json" } },
    },
    ".codex-plugin/plugin.json": { name: "native" },
    "mcp.json": {
      $schema: MCP_SCHEMA,
      mcpServers: { good: { type: "stdio", command: "node" }, bad: { command: "node" } },
    },
    "com.openai/hooks.json": hooks("Stop", { command: "a" }),
    "com.github.copilot/hooks/hooks.json": {
      version: 1,
      hooks: { preToolUse: [{ exec: "node", args: ["h.js"], matcher: "bash" }] },
    },
    "com.github.copilot/agents/reviewer.agent.md": skill("reviewer"),
  });
  expect(readers.layoutsOf(files)).toEqual(["codex", "agent-plugins"]);
  expect(readLayouts(files)).toMatchObject([
    {
      host: "codex",
      layout: "agent-plugins",
      name: "kit",
      hooks: [{ event: "Stop" }],
      agents: [],
      servers: [{ name: "good" }],
    },
    {
      host: "copilot",
      hooks: [{ event: "preToolUse", command: "node", matcher: "bash" }],
      agents: [{ name: "reviewer" }],
    },
  ]);
});

test("a description is what the host makes of the file, and the frontmatter what the author meant", () => {
  const files = filesOf({
    ".claude-plugin/plugin.json": { name: "kit" },
    "skills/bom/SKILL.md": `\ufeff${skill("bom")}`,
    "skills/colon/SKILL.md": "---\ndescription: Use when: asked\n---\n",
    "skills/hash/SKILL.md": "---\ndescription: Fixes #12\n---\n",
  });
  const seen = (host) => readPlugin(files, host).skills.map(({ description }) => description);
  expect(seen("claude")).toEqual(["Use when asked about bom.", "Use when: asked", "Fixes"]);
  expect(seen("codex")).toEqual(["Use when: asked", "Fixes"]);
  expect(seen("copilot")).toEqual(["Use when asked about bom.", "Fixes"]);
  expect(readPlugin(files, "claude").skills[2].frontmatter.description).toBe("Fixes #12");
});

test("Claude Code gives an entry at the marketplace's root only the skills that it lists", () => {
  const skills = { "skills/a/SKILL.md": skill("a"), "skills/b/SKILL.md": skill("b") };
  const listedFrom = (file) =>
    readPlugin(filesOf(skills, { entry: { file, path: [], value: { skills: ["./skills/a"] } } }), "claude")?.skills;
  expect(listedFrom(".claude-plugin/marketplace.json")?.map(({ name }) => name)).toEqual(["a"]);
  expect(listedFrom("../.claude-plugin/marketplace.json")?.map(({ name }) => name)).toEqual(["a", "b"]);
});

test("Claude Code takes a folder of commands with a SKILL.md for one skill", () => {
  const files = { "commands/a/SKILL.md": skill("a"), "commands/a/notes.md": "Notes", "commands/b.md": "Go" };
  const plugin = readPlugin(filesOf(files), "claude");
  expect([plugin?.skills, plugin?.commands].map((parts) => parts?.map(({ name }) => name))).toEqual([["a"], ["b"]]);
});
