import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CLAUDE_PLUGIN, imported, json, manifest, markdown, original, skill, snapshot } from "./support";

describe("a Claude Code plugin", () => {
  let kit: Awaited<ReturnType<typeof imported>>;
  let before: Record<string, string>;
  beforeAll(async () => {
    const from = original(CLAUDE_PLUGIN);
    before = snapshot(from);
    kit = await imported(from);
  });

  test("has every part in its own box, and the original is untouched", () => {
    const parts = { skills: 4, agents: 1, commands: 2, hooks: 1, servers: 1, bins: 1 };
    expect(kit.plugins[0].original).toEqual(parts);
    expect(kit.plugins[0].boxes.find(({ name }) => name === "claude").parts).toEqual(parts);
    expect(snapshot(kit.from)).toEqual(before);
  });

  test.each(["claude", "codex", "agent-plugins"])("keeps side files' bytes and exec bits in the %s box", (box) => {
    const after = snapshot(path.join(kit.dist, box, "kit"));
    for (const file of ["logo.bin", "notes.txt", "scripts/go.sh", "scripts/sample.ts"]) {
      expect(after[`skills/plain/${file}`], file).toBe(before[`skills/plain/${file}`]);
    }
  });

  test("leaves Markdown as it was, and types the config, the hook and the server", () => {
    expect(kit.read("skills/plain/SKILL.md")).toBe(CLAUDE_PLUGIN["skills/plain/SKILL.md"]);
    expect(kit.parsed("package.json")).toMatchObject({ version: "1.2.3", license: "MIT" });
    expect(kit.read("hostpack.config.ts")).toContain('args: ["${PLUGIN_ROOT}/server/db.cjs"]');
    expect(kit.read("hooks/guard.ts")).toContain('speaks: "claude"');
  });

  test("has the hook in every box", () => {
    expect(kit.plugins[0].boxes.map(({ parts }) => parts.hooks)).toEqual([1, 1, 1]);
  });

  test("adapts to the Agent Skills rules only in the box that has them", () => {
    expect(kit.read("dist/claude/kit/skills/folder-name/SKILL.md")).toContain("name: other-name\n");
    expect(kit.read("dist/agent-plugins/kit/skills/folder-name/SKILL.md")).toContain("name: folder-name\n");
    expect(kit.read("dist/claude/kit/skills/extras/SKILL.md")).toContain("context: fork\n");
    expect(kit.read("dist/agent-plugins/kit/skills/extras/SKILL.md")).not.toMatch(/^context:/m);
    const words = (box) => kit.read(`dist/${box}/kit/skills/wordy/SKILL.md`).split("More").length - 1;
    expect(words("claude")).toBe(70);
    expect(words("agent-plugins")).toBeLessThan(61);
    expect(kit.said("import-adapted")).toContain("wordy");
  });
});

test("follows a manifest's own paths, and wakes nothing that it kept asleep", async () => {
  const kit = await imported({
    ".claude-plugin/plugin.json": manifest({
      skills: "./extra/skills",
      commands: ["./prompts/go.md"],
      hooks: "./config/hooks.json",
      mcpServers: { docs: { type: "http", url: "https://example.com/mcp" } },
    }),
    "extra/skills/far/SKILL.md": skill("far"),
    "prompts/go.md": markdown("description: Goes."),
    "commands/asleep.md": markdown("description: Not loaded."),
    "config/hooks.json": json({ hooks: { Stop: [{ hooks: [{ type: "prompt", prompt: "Done?" }] }] } }),
  });
  expect(kit.plugins[0].boxes[0].parts).toEqual({ skills: 1, commands: 1, hooks: 1, servers: 1 });
  expect(kit.has("skills/far/SKILL.md") && kit.has("commands/go.md")).toBe(true);
  expect(kit.has("dist/claude/kit/commands/asleep.md")).toBe(false);
  expect(kit.read("native/_unused/commands/asleep.md")).toContain("Not loaded.");
  expect(kit.parsed("dist/codex/kit/.mcp.json").mcpServers.docs.url).toBe("https://example.com/mcp");
});

test("fills in what a plugin with no manifest lacks", async () => {
  const kit = await imported({ "commands/go.md": "Go.\n" });
  expect(kit.parsed("dist/claude/kit/.claude-plugin/plugin.json")).toMatchObject({ name: "kit", version: "0.1.0" });
  expect(kit.said("import-adapted")).toContain("has no version");
});

test.each([
  ["a bare skill", { "SKILL.md": skill("kit"), "notes/a.md": "A" }, ["kit/SKILL.md", "kit/notes/a.md"]],
  ["a folder of skills", { "a/SKILL.md": skill("a"), "x/b/SKILL.md": skill("b") }, ["a/SKILL.md", "b/SKILL.md"]],
])("imports %s", async (_name, files, wanted) => {
  const kit = await imported(files);
  expect(wanted.filter((file) => !kit.has(`dist/agent-plugins/kit/skills/${file}`))).toEqual([]);
});

test("a nested skill, which Codex loads, comes up to where every host looks", async () => {
  const kit = await imported({
    ".codex-plugin/plugin.json": manifest({ skills: "./skills/", interface: { displayName: "The Kit" } }),
    "skills/group/deep/SKILL.md": skill("deep"),
    "skills/group/deep/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
    ".mcp.json": json({ mcpServers: { db: { command: "node", args: ["./db.cjs"], cwd: "." } } }),
    "db.cjs": "",
  });
  expect(kit.plugins[0].layouts).toEqual(["codex"]);
  expect(kit.read("dist/claude/kit/skills/deep/SKILL.md")).toContain("disable-model-invocation: true");
  expect(kit.parsed("dist/claude/kit/.mcp.json").mcpServers.db.args).toEqual(["${CLAUDE_PLUGIN_ROOT}/db.cjs"]);
  expect(kit.parsed("dist/codex/kit/.codex-plugin/plugin.json").interface.displayName).toBe("The Kit");
});

test("imports the Agent Plugins layout with its Copilot extension", async () => {
  const hooks = { version: 1, hooks: { preToolUse: [{ type: "command", bash: "true" }] } };
  const kit = await imported({
    "plugin.json": manifest({ $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json" }),
    "skills/one/SKILL.md": skill("one"),
    "com.github.copilot/agents/helper.agent.md": markdown("name: helper\ndescription: Helps."),
    "com.github.copilot/hooks/hooks.json": json(hooks),
  });
  expect(kit.plugins[0].layouts).toEqual(["agent-plugins"]);
  expect(kit.has("dist/claude/kit/agents/helper.md")).toBe(true);
  expect(kit.has("dist/claude/kit/hooks/hooks.json")).toBe(false);
  expect(kit.parsed("dist/agent-plugins/kit/com.github.copilot/hooks/hooks.json")).toEqual(hooks);
});

test("keeps a skill and a command that share a name", async () => {
  const kit = await imported({
    "skills/go/SKILL.md": skill("go"),
    "commands/go.md": markdown("description: Goes.", "Command text\n"),
  });
  expect(kit.read("dist/claude/kit/commands/go.md")).toContain("Command text");
  expect(kit.read("dist/codex/kit/skills/go/SKILL.md")).toContain("Body of go");
  expect(kit.read("dist/codex/kit/skills/go-command/SKILL.md")).toContain("Command text");
});

test("reports words that only Claude Code understands", async () => {
  const kit = await imported({ "skills/a/SKILL.md": skill("a", "Use TodoWrite on ${CLAUDE_PLUGIN_ROOT}/x.\n") });
  expect(kit.said("import-host-word")).toContain("TodoWrite");
  expect(json(kit.diagnostics)).toContain("CLAUDE_PLUGIN_ROOT");
});

test("keeps a manifest's text as text in the config", async () => {
  const description = "Quotes \" ' ` ${process.exit(1)} \\ </script> é \u2028 end";
  const kit = await imported({ ".claude-plugin/plugin.json": manifest({ description }), "commands/a.md": "A" });
  expect(kit.parsed("dist/claude/kit/.claude-plugin/plugin.json").description).toBe(description);
});

test("leaves out a secret and a link that leads outside, and says so", async () => {
  const from = original({ "skills/a/SKILL.md": skill("a"), ".env": "TOKEN=1\n" });
  fs.writeFileSync(path.join(from, "../private.txt"), "private");
  fs.symlinkSync("../../../private.txt", path.join(from, "skills/a/link.txt"));
  const kit = await imported(from);
  expect(Object.keys(snapshot(kit.dir)).filter((file) => /\.env$|link\.txt$/.test(file))).toEqual([]);
  expect(kit.said("import-left-out")).toMatch(/skills\/a\/link\.txt[\s\S]*\.env/);
});

test("a marketplace becomes a workspace, with each plugin's own version", async () => {
  const plugins = [
    { name: "one", source: "./plugins/one" },
    { name: "two", source: "./shared", strict: false, version: "2.0.0", skills: ["./b"] },
    { name: "far", source: { source: "github", repo: "example/far" } },
  ];
  const market = await imported({
    ".claude-plugin/marketplace.json": json({ name: "shop", owner: { name: "Team" }, plugins }),
    "plugins/one/.claude-plugin/plugin.json": manifest({ name: "one" }),
    "plugins/one/skills/a/SKILL.md": skill("a"),
    "shared/b/SKILL.md": skill("b"),
  });
  expect(market.read("hostpack.config.ts")).toContain("defineMarketplace");
  const listed = market.parsed("dist/.claude-plugin/marketplace.json").plugins;
  expect(listed.map(({ name, version }) => `${name}@${version}`)).toEqual(["one@1.2.3", "two@2.0.0"]);
  expect(market.has("dist/codex/two/skills/b/SKILL.md")).toBe(true);
  expect(market.said("import-left-out")).toContain("other repositories, so the new marketplace lacks them: far");
});
