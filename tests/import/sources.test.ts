import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { CLAUDE_PLUGIN, imported, json, manifest, markdown, original, SERVER, skill } from "./support";

const FAR = { mcpServers: { far: { type: "http", url: "https://example.com/mcp" } } };
const hooksOn = (event, ...commands) => ({
  [event]: [{ hooks: commands.map((command) => ({ type: "command", command })) }],
});

describe("a project's .claude folder", () => {
  const PROJECT = {
    ".claude/skills/tally/SKILL.md": skill("tally", "Run .claude/scripts/count.sh, and leave .claude/notes.md.\n"),
    ".claude/agents/counter.md": markdown("name: counter\ndescription: Counts."),
    ".claude/commands/go.md": markdown("description: Goes."),
    ".claude/hooks/guard.sh": "echo no >&2; exit 2\n",
    ".claude/scripts/count.sh": "#!/bin/sh\n",
    ".claude/settings.json": json({
      permissions: { allow: [] },
      hooks: hooksOn("PreToolUse", 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh"'),
    }),
    ".claude/settings.local.json": json({ env: { MINE: "1" } }),
    ".mcp.json": json(FAR),
    "CLAUDE.md": "About this project.\n",
    "hooks/use-thing.ts": "",
    "src/app.js": "",
  };

  test("becomes a plugin, and what is left out is named", async () => {
    const kit = await imported(PROJECT);
    expect(kit.plugins[0].original).toEqual({ skills: 1, agents: 1, commands: 1, hooks: 1, servers: 1 });
    expect(kit.plugins[0].boxes.map(({ parts }) => parts.hooks)).toEqual([1, 1, 1]);
    expect(kit.read("dist/claude/kit/hooks/hooks.json")).toContain("${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh");
    expect(kit.read("skills/tally/SKILL.md")).toContain(
      "Run ${CLAUDE_PLUGIN_ROOT}/scripts/count.sh, and leave .claude/notes.md.",
    );
    expect(kit.has("dist/codex/kit/scripts/count.sh")).toBe(true);
    expect(kit.has("public/src")).toBe(false);
    for (const name of ["permissions", "settings.local.json", "CLAUDE.md"])
      expect(kit.said("import-left-out")).toContain(name);
  });

  test("may be given by itself", async () => {
    const kit = await imported(path.join(original(PROJECT), ".claude"));
    expect(kit.name).toBe("kit");
    expect(kit.plugins[0].original).toEqual({ skills: 1, agents: 1, commands: 1, hooks: 1 });
    expect(kit.said("import-left-out")).toContain(".mcp.json");
  });

  test.skipIf(process.platform === "win32")(
    "has hooks that find their scripts, however they spelt the path",
    async () => {
      const commands = [
        'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh',
        "sh ${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh 1",
        "sh .claude/hooks/a.sh 2",
        "sh './.claude/hooks/a.sh' 3",
        'sh "$(git rev-parse --show-toplevel)/.claude/hooks/a.sh" 4',
      ];
      const kit = await imported({
        ".claude/hooks/a.sh": "echo ran\n",
        ".claude/settings.json": json({ hooks: hooksOn("Stop", ...commands, '"$CLAUDE_PROJECT_DIR"/tools/lint.sh') }),
      });
      const root = path.join(kit.dist, "with a blank");
      fs.renameSync(path.join(kit.dist, "claude/kit"), root);
      const { hooks } = JSON.parse(fs.readFileSync(path.join(root, "hooks/hooks.json"), "utf8"));
      const built = hooks.Stop.flatMap((group) => group.hooks).filter(({ command }) => command.includes("a.sh"));
      const env = { PATH: process.env.PATH, CLAUDE_PLUGIN_ROOT: root };
      const outputs = built.map(({ command }) => `${spawnSync("sh", ["-c", command], { env }).stdout}`);
      expect(outputs).toEqual(commands.map(() => "ran\n"));
      expect(kit.said("import-left-out")).toContain("tools/lint.sh");
    },
  );

  test("brings its rules", async () => {
    const kit = await imported({
      ".claude/rules/tone.md": "Be brief.\n",
      ".claude/rules/db/sql.md": markdown('paths: ["**/*.sql"]', "Use capitals.\n"),
      ".claude/rules/far.md": markdown("paths: /etc/**"),
    });
    expect(kit.read("rules/tone.md")).toContain("apply: always");
    expect(kit.read("rules/db-sql.md")).toContain("**/*.sql");
    expect(kit.said("import-left-out")).toContain("The rule far is in no box");
  });

  test("is set aside in a plugin's repository", async () => {
    const kit = await imported({ "tally/SKILL.md": skill("tally"), ".claude/commands/release.md": "Release.\n" });
    expect(kit.plugins[0].original).toEqual({ skills: 1 });
    expect(kit.has("native/_unused/.claude/commands/release.md")).toBe(true);
  });
});

describe("Cursor", () => {
  const PLUGIN = {
    ".cursor-plugin/plugin.json": manifest({
      rules: "./guides/",
      variables: { type: "object", properties: { KEY: { type: "string", title: "Your key" } }, required: ["KEY"] },
    }),
    "skills/tally/SKILL.md": skill("tally"),
    "agents/judge.md": markdown("name: judge\ndescription: Judges.\nmodel: fast\nreadonly: true"),
    "guides/style.mdc": markdown("alwaysApply: true", "Be brief.\n"),
    "guides/web.mdc": markdown("globs: src/*.{ts,tsx}, *.css", "Use tokens.\n"),
    "guides/rare.mdc": markdown("description: For migrations.", "Take care.\n"),
    "hooks/hooks.json": json({ version: 1, hooks: { stop: [{ command: "./hooks/stop.sh" }] } }),
    "hooks/stop.sh": "#!/bin/sh\n",
    "db.cjs": SERVER,
    "mcp.json": json({
      mcpServers: {
        ...FAR.mcpServers,
        db: { command: "node", args: ["${CURSOR_PLUGIN_ROOT}/db.cjs"] },
        keyed: { url: "https://example.com/keyed", headers: { Key: "${KEY}" } },
      },
    }),
  };

  test("a plugin keeps its parts there, and the other hosts get what they can use", async () => {
    const kit = await imported(PLUGIN);
    const [{ original: parts, boxes }] = kit.plugins;
    expect(boxes.find(({ name }) => name === "cursor").parts).toEqual(parts);
    expect(kit.parsed("dist/claude/kit/.claude-plugin/plugin.json")).toMatchObject({ name: "kit", version: "1.2.3" });
    expect(kit.parsed("dist/claude/kit/.mcp.json").mcpServers).toMatchObject({
      ...FAR.mcpServers,
      db: { args: ["${CLAUDE_PLUGIN_ROOT}/db.cjs"] },
    });
    expect(kit.parsed("dist/cursor/kit/.cursor-plugin/plugin.json").variables.required).toEqual(["KEY"]);
    expect(kit.read("dist/cursor/kit/agents/judge.md")).toMatch(/model: fast\nreadonly: true/);
    expect(kit.read("dist/claude/kit/agents/judge.md")).not.toContain("fast");
    expect(kit.read("rules/web.md")).toMatch(/src\/\*\.\{ts,tsx\}.*\*\.css/s);
    expect(kit.said("import-scoped")).toMatch(/only in Cursor.*The rule rare was kept/s);
  });

  test("a marketplace becomes a workspace", async () => {
    const plugins = [
      { name: "kit", source: "kit" },
      { name: "away", source: "https://example.com/away.git" },
    ];
    const market = await imported({
      ".cursor-plugin/plugin.json": manifest({ name: "shop" }),
      ".cursor-plugin/marketplace.json": json({ name: "shop", owner: { name: "Test" }, plugins }),
      ...Object.fromEntries(Object.entries(PLUGIN).map(([file, data]) => [`kit/${file}`, data])),
    });
    expect(market.plugins.map(({ name, layouts }) => [name, layouts])).toEqual([["kit", ["cursor"]]]);
    expect(market.parsed("dist/.cursor-plugin/marketplace.json").name).toBe("shop");
    expect(market.said("import-left-out")).toContain("away");
  });
});

test("a Gemini CLI extension's context file becomes a rule, unless it takes in other files", async () => {
  const kit = await imported({
    "gemini-extension.json": manifest({
      contextFileName: ["GEMINI.md", "more.md"],
      mcpServers: { db: { command: "node", args: ["db.cjs"], cwd: "${extensionPath}" } },
    }),
    "GEMINI.md": "Be brief.\n",
    "more.md": "@./notes/all.md\n",
    "notes/all.md": "Notes.\n",
    "db.cjs": SERVER,
    "commands/git/sync.toml": 'description = "Syncs."\nprompt = "Sync {{args}}."\n',
  });
  const [{ original: parts, boxes }] = kit.plugins;
  expect(boxes.find(({ name }) => name === "gemini").parts).toEqual(parts);
  expect(kit.parsed("dist/claude/kit/.mcp.json").mcpServers.db.args).toEqual(["${CLAUDE_PLUGIN_ROOT}/db.cjs"]);
  expect(kit.read("rules/gemini.md")).toContain("apply: always");
  expect(kit.read("dist/claude/kit/commands/git/sync.md")).toContain("Sync $ARGUMENTS.");
  expect(kit.said("import-scoped")).toContain("The rule more was kept");
});

describe("--host", () => {
  test("gives every box the parts, and keeps CommonJS scripts so", async () => {
    const files = { ...CLAUDE_PLUGIN, "package.json": json({ name: "kit" }), "lib/a.js": "module.exports = 1;\n" };
    const kit = await imported(
      files,
      BUILT_IN_HOSTS.names.filter((name) => name !== "mcpb"),
    );
    for (const { parts } of kit.plugins[0].boxes) expect(parts).toMatchObject({ hooks: 1, servers: 1 });
    expect(kit.read("hostpack.config.ts")).toContain('import { pi } from "hostpack/pi";');
    expect(spawnSync(process.execPath, [path.join(kit.dist, "opencode/kit/lib/a.js")]).status).toBe(0);
    expect(kit.said("import-left-out")).toBe("");
  });

  test("may leave out the original's host", async () => {
    const kit = await imported(CLAUDE_PLUGIN, ["codex"]);
    expect(kit.plugins[0].boxes).toMatchObject([{ name: "codex", parts: { hooks: 1, servers: 1 } }]);
  });
});

test("a marketplace with a folder for each host gives each plugin once, and each box its parts again", async () => {
  const first = await imported(CLAUDE_PLUGIN, ["claude", "codex", "copilot", "cursor", "gemini", "pi"]);
  const second = await imported(first.dist);
  expect(second.plugins.map(({ name }) => name)).toEqual(["kit"]);
  const partsOf = ({ plugins }) => Object.fromEntries(plugins[0].boxes.map(({ name, parts }) => [name, parts]));
  const { pi: _, ...before } = partsOf(first);
  expect(partsOf(second)).toEqual(before);
  for (const file of ["codex/kit/hooks/hooks.json", "codex/kit/.mcp.json", "agent-plugins/kit/mcp.json"])
    expect(second.parsed(`dist/${file}`)).toEqual(first.parsed(`dist/${file}`));
  expect(second.said("import-left-out")).toMatch(/uses them: .*\bpi\b/);
});

test("a file that the build would refuse is set aside and named", async () => {
  const kit = await imported({
    ".claude-plugin/plugin.json": manifest(),
    "agents/judge.md": markdown("name: judge\ndescription: Judges."),
    ".mcp.json": json({ mcpServers: { db: { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/db.cjs"] } } }),
    "db.cjs": SERVER,
    "server/in-project.cjs": "// The plugin's own.\n",
  });
  expect(kit.said("import-left-out")).toContain("public/server/in-project.cjs is left out here");
  expect(kit.read("dist/claude/kit/server/in-project.cjs")).toContain("own");
});
