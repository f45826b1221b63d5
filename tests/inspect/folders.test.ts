import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inspect } from "../../packages/compiler/src/inspect/inspect";
import { inspectionPage } from "../../packages/compiler/src/inspect/page/page";
import { claude, codex, hooks, MCP_SCHEMA, marketplace, ROOT, skill, standard, writeBox } from "../check/boxes";
import { BROKEN, manySkills } from "../check/broken";
import { listFiles, tempFolder } from "../support/project";
import { everyKind } from "./plugins";

const inspected = (contents, options = {}) =>
  inspect({ dir: writeBox(join(tempFolder(), "kit"), contents), ...options });
const pluginOf = async (contents) => (await inspected(contents)).plugins[0];
const grid = ({ parts }) =>
  parts.map(({ kind, hosts }) => [kind, ...Object.values(hosts).map(({ level, id = "" }) => `${level} ${id}`.trim())]);
const GREET = { "skills/greet/SKILL.md": skill("greet") };

describe("whose code runs", async () => {
  const plugin = await pluginOf(everyKind());
  const entry = (name) => plugin.code.find((each) => each.name === name);

  test("every kind is found, with when it starts and what it runs", () => {
    expect(plugin.code.map(({ kind, starts, launches }) => [kind, starts, launches[0].runs])).toEqual([
      ["hook", "before a tool runs", `sh "${ROOT}/hooks/guard.sh"`],
      ["hook", "before a tool runs", "https://audit.example.com/calls"],
      ["hook", "after a tool has run", "npx -y tidy"],
      ["hook", "when the agent stops", "a model, with the prompt: Is it done?"],
      ["hook", "at MessageDisplay", "logger"],
      ["hook", "when the agent stops, once greet has been used", "say done"],
      ["server", "with each session", "npx -y stamp-server@latest"],
      ["server", "with each session", "npx -y clock-server@1.2.3 http://localhost:3000"],
      ["server", "with each session", "https://tracker.example.com/mcp"],
      ["monitor", "when greet is used", "tail -f log"],
      ["language-server", "for files of its languages", "gopls serve"],
      ["inline-command", "when greet is used", "git status"],
      ["inline-command", "when greet is used", "date"],
      ["bin", "when the model runs it", "bin/hello"],
      ["script", "when the model runs it", "skills/greet/scripts/wave.sh"],
      ["script", "when the model runs it", "tools/ship.sh"],
    ]);
    expect(plugin.code.filter(({ line }) => line).map(({ line }) => line)).toEqual([10, 12]);
    expect(plugin.otherCode).toEqual(["lib/shared.py"]);
  });

  test("each says what it sees and what it can do", () => {
    expect(entry("guard")).toMatchObject({
      sees: ["shell commands", "file edits"],
      notes: ["If this hook fails, the action is blocked."],
    });
    expect(entry("guard").can).toEqual(expect.arrayContaining(["block", "approve", "rewrite input"]));
    expect(entry("http").sees).toEqual(["all tool calls"]);
    expect(entry("npx").sees).toContain("calls that match Bash(git *) with their results");
    expect(entry("npx").can).toEqual(["add context"]);
    expect(entry("logger").sees).toEqual(["every reply of the model"]);
    expect(entry("go").sees).toEqual(["the project's .go files"]);
    expect(entry("fetched").sees).toContain("the host's environment variables");
    expect(entry("tracker").notes).toContain("To get its headers, the host runs: get-token");
  });

  test("remote addresses and unpinned downloads, but not loopback or pinned ones", () => {
    expect(plugin.code.flatMap(({ urls }) => urls)).toEqual([
      "https://audit.example.com/calls",
      "https://tracker.example.com/mcp",
    ]);
    expect(plugin.code.flatMap(({ unpinned }) => unpinned)).toEqual(["tidy", "stamp-server@latest"]);
    expect(plugin.costs[0].unknownServers).toEqual(["fetched", "pinned", "tracker"]);
  });

  test("hosts that put up with Claude Code's layout lose its filters and its own events", async () => {
    const { code, otherCode } = await pluginOf(
      marketplace({
        kit: claude({
          "hooks/hooks.json": {
            hooks: {
              ...hooks("PreToolUse", { command: "audit", if: "Bash(git *)" }, "Bash").hooks,
              ...hooks("MessageDisplay", { command: `sh "${ROOT}/log.sh"` }).hooks,
            },
          },
          "log.sh": "",
        }),
      }),
    );
    expect(code[0].sees).toEqual(["calls that match Bash(git *)", "shell commands"]);
    expect(code[0].notes).toContain('Codex ignores its "if" filter.');
    expect(code[1].launches.map(({ host }) => host)).toEqual(["claude"]);
    expect(otherCode).toEqual([]);
  });
});

test("none of a folder's code runs, and nothing is written", async () => {
  const mark = join(tempFolder(), "ran");
  const program = `#!/usr/bin/env node\nprocess.getBuiltinModule("fs").writeFileSync(${JSON.stringify(mark)}, "");`;
  const server = { mcpServers: { own: { command: "node", args: [`${ROOT}/server/index.cjs`] } } };
  const dir = writeBox(tempFolder(), { ...everyKind(program), ".mcp.json": server, "server/index.cjs": program });
  const before = listFiles(dir);
  expect(await inspect({ dir })).toMatchObject({ ok: true, from: "folder" });
  expect(listFiles(dir)).toEqual(before);

  writeBox(dir, { "hostpack.config.ts": program, "package.json": { name: "kit", version: "1.0.0" } });
  expect(await inspect({ dir, readOnly: true })).toMatchObject({ ok: true, from: "folder" });
  expect(existsSync(mark)).toBe(false);
  // Without the option it is a source tree, which shows that the mark works.
  await inspect({ dir });
  expect(existsSync(mark)).toBe(true);
});

describe("what loads when", () => {
  test("Claude Code's layout, which the other hosts read in part", async () => {
    const plugin = await pluginOf(everyKind());
    expect(plugin.hosts).toEqual(["claude", "codex", "copilot"]);
    const rows = grid(plugin).filter(([kind]) => kind !== "hook");
    expect(rows).toEqual([
      ["skill", "native kit:greet", "native kit:greet", "native greet"],
      ["command", "native kit:ship", "emulated kit:source-command-ship", "native ship"],
      ["agent", "native kit:reviewer", "absent", "native kit:reviewer"],
      ["server", "native plugin:kit:fetched", "native fetched", "native fetched"],
      ["server", "native plugin:kit:pinned", "native pinned", "native pinned"],
      ["server", "native plugin:kit:tracker", "native tracker", "native tracker"],
      ["bin", "native hello", "absent", "absent"],
      ["language-server", "native go", "absent", "absent"],
      ["monitor", "native log", "absent", "absent"],
      ["output-style", "native kit:terse", "absent", "absent"],
    ]);
  });

  test("Codex's layout", async () => {
    const plugin = await pluginOf(
      codex({
        ...GREET,
        "commands/ship.md": skill("ship"),
        "commands/tag.md": skill("tag", "", "Tag $ARGUMENTS."),
        "hooks/hooks.json": hooks("Stop", { command: "true" }),
      }),
    );
    expect(plugin.hosts).toEqual(["codex"]);
    expect(grid(plugin)).toEqual([
      ["skill", "native kit:greet"],
      ["command", "emulated kit:source-command-ship"],
      ["command", "absent"],
      ["hook", "native Stop"],
    ]);
    expect(plugin.parts[2].hosts.codex.notes).toEqual(["skipped, because it takes arguments"]);
  });

  test("the Agent Plugins layout", async () => {
    const plugin = await pluginOf(
      standard({
        ...GREET,
        "mcp.json": { $schema: MCP_SCHEMA, mcpServers: { stamp: { type: "stdio", command: "stamp" } } },
        "com.github.copilot/agents/reviewer.agent.md": skill("reviewer"),
        "com.github.copilot/hooks/hooks.json": { hooks: { agentStop: [{ type: "command", command: "true" }] } },
      }),
    );
    expect(plugin.hosts).toEqual(["codex", "copilot"]);
    expect(grid(plugin)).toEqual([
      ["skill", "native kit:greet", "native greet"],
      ["agent", "absent", "native kit:reviewer"],
      ["server", "native stamp", "native stamp"],
      ["hook", "absent", "native Stop"],
    ]);
  });

  test("a plugin that a host would refuse is marked", async () => {
    expect((await pluginOf(claude(GREET))).brokenIn).toEqual([]);
    const refused = await inspected(claude({ "agents/a.md": skill("a") }, { agents: ["./agents"] }));
    expect(refused.plugins[0].brokenIn).toEqual(["claude"]);
    expect(inspectionPage(refused)).toContain("Claude Code may load less than this");
  });
});

describe("what it costs", () => {
  test("the exact text stands, and the body comes on demand", async () => {
    const [cost] = (await pluginOf(claude({ "skills/greet/SKILL.md": skill("greet", "", "你好你好") }))).costs;
    const text = "- kit:greet: Use when asked about greet.";
    expect(cost.standing).toMatchObject({ characters: 40, tokens: 10, items: [{ id: "kit:greet", text }] });
    expect(cost.onDemand).toMatchObject({ characters: 4, tokens: 3 });
  });

  test("a marketplace's plugins fit one by one and overflow together", async () => {
    const result = await inspected(
      marketplace({ a: claude(manySkills(30, "a"), { name: "a" }), b: claude(manySkills(30, "b"), { name: "b" }) }),
    );
    expect(result.plugins.map(({ costs }) => costs[0].budgets[0].losesDescription)).toEqual([[], []]);
    const { losesDescription } = result.marketplace.together[0].budgets[0];
    expect(losesDescription).toEqual(Array.from({ length: 14 }, (_, index) => `b:b${index + 26}`));
  });
});

test("packages come from the notices and from node_modules, and no link is followed", async () => {
  const outside = writeBox(tempFolder(), { "package.json": { name: "outside", version: "1.0.0" } });
  const { packages } = await pluginOf(
    claude({
      "THIRD_PARTY_NOTICES.md": "# Third-party notices\n\n## zod 4.0.0 (MIT)\n\n    ## quoted 1.0.0 (MIT)\n",
      "node_modules/@a/b/package.json": { name: "@a/b", version: "2.0.0", license: { type: "ISC" } },
      "node_modules/@a/b/node_modules/c/package.json": { name: "c", version: "3.0.0" },
      "node_modules/linked": { linkTo: outside },
    }),
  );
  expect(packages).toEqual([
    { name: "@a/b", version: "2.0.0", license: "ISC" },
    { name: "c", version: "3.0.0", license: "UNKNOWN" },
    { name: "zod", version: "4.0.0", license: "MIT" },
  ]);
});

test("what cannot be read is named, and the rest is shown", async () => {
  const contents = marketplace({ kit: claude({ ...GREET, "hooks/hooks.json": "{" }) });
  contents[".claude-plugin/marketplace.json"].plugins.push(
    { name: "far", source: { source: "url", url: "https://example.com/far.git" } },
    { name: "gone", source: "./gone" },
  );
  const result = await inspected(contents);
  expect(result).toMatchObject({
    ok: false,
    marketplace: { remote: ["far"] },
    plugins: [{ parts: [{ name: "greet" }] }],
  });
  expect(result.diagnostics.map(({ file }) => file).sort()).toEqual([
    ".claude-plugin/marketplace.json",
    "kit/hooks/hooks.json",
  ]);
  expect(await inspected({ "a.txt": "" })).toMatchObject({ ok: false, diagnostics: [{ code: "not-a-plugin" }] });
});

test("every broken box gets a report and a page", async () => {
  for (const [code, [, contents]] of Object.entries(BROKEN)) {
    const result = await inspected(contents);
    expect(result.plugins.length > 0 || code.startsWith("catalogue-"), code).toBe(true);
    expect(inspectionPage(result), code).not.toMatch(/undefined|NaN|\[object/);
  }
});

test("a value of any shape gives a report, never a crash", async () => {
  for (const value of [null, 7, "constructor", [], [null], {}, { toString: 1 }]) {
    const keys = ["type", "command", "args", "url", "if", "prompt", "server", "tool", "input", "when", "name"];
    const everyKey = Object.fromEntries(keys.map((key) => [key, value]));
    const handlers = [value, everyKey, ...["mcp_tool", "http", "prompt"].map((type) => ({ ...everyKey, type }))];
    const files = {
      "hooks/hooks.json": {
        hooks: { PreToolUse: [value, { matcher: value, hooks: handlers }], constructor: [{ hooks: handlers }] },
      },
      ".mcp.json": {
        mcpServers: { a: value, b: everyKey, own: { command: "node", args: [`${ROOT}/server/index.cjs`] } },
      },
      "server/tools.json": {
        instructions: value,
        tools: [value, { name: "t", description: value, inputSchema: value, annotations: value }],
      },
      ".lsp.json": { a: value, b: { command: "b", extensionToLanguage: value } },
      "monitors/monitors.json": [value, everyKey],
      "skills/greet/SKILL.md": skill(
        "greet",
        ["hooks", "when_to_use"].map((key) => `${key}: ${JSON.stringify(value)}`).join("\n"),
      ),
    };
    const result = await inspected(marketplace({ kit: claude(files, { version: value, description: value }) }));
    expect(inspectionPage(result), JSON.stringify(value)).toContain("kit:greet");
  }
});
