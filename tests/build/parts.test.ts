import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { build } from "../../packages/compiler/src/build";
import { buildProject, config, listFiles, makeProject, part, runProgram, tempFolder } from "../support/project";

const BYTES = Buffer.from([0, 255, 13, 10, 254]);
const KEY = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n-----END PRIVATE KEY-----\n`;
const SERVERS = `mcpServers: {
  local: { command: "node", args: ["\${PLUGIN_ROOT}/vendor/local.js"], env: { MODE: "a" }, passEnv: ["LOCAL_KEY"] },
  docs: { url: "https://example.com/mcp", headers: { "X-A": "b" }, bearerTokenEnv: "DOCS_TOKEN", claude: { alwaysLoad: true } },
  old: { url: "https://example.com/sse", transport: "sse", hosts: ["claude"] } }`;
let built: Awaited<ReturnType<typeof buildProject>>;

beforeAll(async () => {
  built = await buildProject({
    "hostpack.config.ts":
      config(`displayName: "The Kit", icon: "art/logo.png", server: { name: "my-tools" }, ${SERVERS},
      extensions: { "com.example": { a: 1 } }, claude: { dependencies: ["base"] }, codex: { interface: { category: "Dev" } }`),
    "package.json": JSON.stringify({
      version: "1.2.3",
      author: "A & B <a@example.com>",
      repository: { url: "git+https://example.com/r.git" },
    }),
    "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
    "art/logo.png": BYTES,
    "README.md": "Read me.",
    "CHANGELOG.md": "Changes.",
    "public/vendor/local.js": "",
    "native/claude/.lsp.json": "{}",
    "native/claude/hooks/hooks.json":
      '{ "hooks": { "Stop": [{ "hooks": [{ "type": "prompt", "prompt": "Done?" }] }] } }',
    "tools/add-note.ts": part(
      "Tool",
      'description: "Adds.", effect: "write", input: z.object({}), claude: { alwaysLoad: true }, codex: { approval_mode: "approve" }, run: () => "TOOL_CODE"',
    ),
    "tools/private.ts": part(
      "Tool",
      'description: "Only here.", effect: "read-only", hosts: ["claude"], run: () => "PRIVATE_CODE"',
    ),
    "tools/_helper.ts": "throw new Error('not a part');",
    "tools/add-note.test.ts": "throw new Error('not a part');",
    "hooks/names.ts": part(
      "Hook",
      'event: "PreToolUse", tools: [note, { server: "git-hub" }], run: () => ({ context: md`${note} note` })',
      'import note from "@/tools/add-note";',
    ),
    "hooks/uses.ts": part(
      "Hook",
      'event: "Stop", run: () => ({ keepGoing: note.run() })',
      'import note from "../tools/add-note.js";',
    ),
    "hooks/script.ts": part(
      "Hook",
      'event: "SessionStart", hosts: ["codex"], timeout: 2.5, command: \'python3 "${PLUGIN_ROOT}/hooks/my check.py"\'',
    ),
    "hooks/my check.py": "print()",
    "bin/greet.ts":
      '#!/usr/bin/env tsx\nimport legacy from "legacy";\nconsole.log(legacy, process.argv[2], import.meta.url.startsWith("file:"));\nif (process.argv[2] === "crash") throw new Error("boom");',
    "bin/waits.ts": 'import legacy from "legacy"; console.log(await Promise.resolve(legacy)); process.exitCode = 3;',
    "bin/plain.sh": "echo plain",
    "node_modules/legacy/index.js": 'module.exports = require("path").basename("/a/commonjs");',
    "node_modules/legacy/package.json": '{ "name": "legacy", "version": "2.0.0", "license": "ISC" }',
    "node_modules/legacy/LICENSE": "The legacy licence.",
    "skills/typed/skill.ts": part(
      "Skill",
      `description: 'Use when: the user says "go" # now', whenToUse: "Or later.", invocation: "user", arguments: ["who"], allowedTools: ["read", note],
      claude: { model: "haiku" }, body: ({ box }) => md\`
        In \${box}, call \${note} for \${md.argument("who")}.
          It costs $1 each, {{x}}.
        \${intro}Run \${ref.script("count")} on \${ref.file("data.bin")}, or \${ref.bin("greet")}.
      \``,
      'import note from "../../tools/add-note"; import intro from "../../shared/intro.md";',
    ),
    "shared/intro.md": "\ufeffImported.\r\n",
    "skills/typed/data.bin": BYTES,
    "skills/typed/scripts/count.ts":
      'import { three } from "./_numbers"; import sql from "./q.sql?raw"; console.log(three, sql);',
    "skills/typed/scripts/_numbers.ts": "export const three: number = 3;",
    "skills/typed/scripts/q.sql": "select",
    "skills/typed/agents/openai.yaml": "interface:\n  display_name: Typed\n",
    "skills/typed/.env": "KEY=1",
    "skills/typed/.env.example": "KEY=",
    "skills/typed/server.pem": KEY,
    "skills/typed/.DS_Store": "",
    "skills/typed/node_modules/x/index.js": "",
    "skills/plain/SKILL.md":
      "---\ndescription: Use it.\ncontext: fork\nmetadata:\n  rank: 1\n---\nIt costs $1, {{x}} and $ARGUMENTS.\n",
    "skills/long/SKILL.md": `---\ndescription: Use it.\n---\n${"x".repeat(8000)}`,
    "skills/sibling/skill.ts": part("Skill", 'description: "From the code."'),
    "skills/sibling/SKILL.md": "From the file.\n",
    "skills/review/SKILL.md.hbs":
      '---\ndescription: Use it.\n---\n{{> steps}}\n{{#box "codex"}}Codex <b>{{else}}Other <b>{{/box}} \\{{x}} $1 {{agent "review"}} {{shell "git status"}}\n',
    "partials/steps.md.hbs": 'Call {{tool "add-note"}}.\n',
    "agents/review.ts": part(
      "Agent",
      'description: "Reviews.", tools: ["read", note], body: "Review.", claude: { model: "haiku" }, copilot: { model: "gpt-5.4" }',
      'import note from "../tools/add-note";',
    ),
    "agents/team/lead.md":
      "---\ndescription: Leads.\ntools: Read, mcp__plugin_kit_my-tools__add-note\ncolor: red\n---\nLead.\n",
    "commands/git/push.md": "Push $ARGUMENTS.\n",
  });
});

function markdown(file: string) {
  const [, frontmatter = "", body] = /^---\n(.*?)\n---\n(.*)$/s.exec(built.read(file)) ?? [];
  return { ...parse(frontmatter), body };
}
const codesFor = (file: string) =>
  built.diagnostics
    .filter((each) => each.file === file && each.severity === "warning")
    .map(({ code, boxes }) => `${code} ${boxes}`.trim());
const run = (file: string, ...args: string[]) =>
  runProgram(process.execPath, [path.join(built.dist, file), ...args], { cwd: tempFolder() });

describe("skills", () => {
  test("a typed skill gets each box's own names and keys", () => {
    expect(markdown("claude/kit/skills/typed/SKILL.md")).toEqual({
      name: "typed",
      description: 'Use when: the user says "go" # now',
      when_to_use: "Or later.",
      "disable-model-invocation": true,
      arguments: ["who"],
      "argument-hint": "[who]",
      "allowed-tools": "Read, mcp__plugin_kit_my-tools__add-note",
      model: "haiku",
      body: 'In claude, call mcp__plugin_kit_my-tools__add-note for $who.\n  It costs \\$1 each, {{x}}.\nImported.\nRun node "${CLAUDE_SKILL_DIR}/scripts/count.cjs" on ${CLAUDE_SKILL_DIR}/data.bin, or greet.\n',
    });
    expect(markdown("codex/kit/skills/typed/SKILL.md")).toEqual({
      name: "typed",
      description: 'Use when: the user says "go" # now Or later.',
      body: 'In codex, call mcp__my_tools__add_note for <the who that the user gave>.\n  It costs $1 each, {{x}}.\nImported.\nRun node "./scripts/count.cjs" on ./data.bin, or node "../../bin/greet".\n\nPaths that start with ./ or ../ are relative to this file\'s folder.\n',
    });
    expect(markdown("agent-plugins/kit/skills/typed/SKILL.md").body).toContain(
      "call add-note (on the MCP server my-tools) for",
    );
  });

  test("Codex's metadata hides a user's skill, and keeps what the author wrote", () => {
    expect(parse(built.read("codex/kit/skills/typed/agents/openai.yaml"))).toEqual({
      interface: { display_name: "Typed" },
      policy: { allow_implicit_invocation: false },
    });
    expect(listFiles(path.join(built.dist, "codex/kit/skills/plain"))).toEqual(["SKILL.md"]);
  });

  test("side files travel byte for byte; source, litter and secrets stay behind", () => {
    const folder = path.join(built.dist, "claude/kit/skills/typed");
    expect(listFiles(folder)).toEqual([
      ".env.example",
      "SKILL.md",
      "agents/openai.yaml",
      "data.bin",
      "scripts/count.cjs",
      "scripts/count.lines.json",
      "scripts/q.sql",
    ]);
    expect(fs.readFileSync(path.join(folder, "data.bin"))).toEqual(BYTES);
    expect([codesFor("skills/typed/.env"), codesFor("skills/typed/server.pem")]).toEqual([
      ["secret-withheld"],
      ["secret-withheld"],
    ]);
  });

  test("plain Markdown keeps the host's meaning, and Claude-only keys stay in that box", () => {
    const body = "It costs $1, {{x}} and $ARGUMENTS.\n";
    expect(markdown("claude/kit/skills/plain/SKILL.md")).toEqual({
      name: "plain",
      description: "Use it.",
      context: "fork",
      metadata: { rank: 1 },
      body,
    });
    expect(markdown("agent-plugins/kit/skills/plain/SKILL.md")).toEqual({
      name: "plain",
      description: "Use it.",
      metadata: { rank: "1" },
      body,
    });
    expect(codesFor("skills/plain/SKILL.md").sort()).toEqual([
      "host-syntax codex,agent-plugins",
      "support-missing agent-plugins",
      "support-missing codex",
    ]);
  });

  test("a long skill is reported where Codex cuts it", () =>
    expect(codesFor("skills/long/SKILL.md")).toEqual(["skill-truncated agent-plugins"]));

  test("a skill with no body takes it from the Markdown beside it", () => {
    expect(markdown("codex/kit/skills/sibling/SKILL.md")).toMatchObject({
      description: "From the code.",
      body: "From the file.\n",
    });
  });

  test("a template has helpers and partials, and its text is literal", () => {
    expect(markdown("claude/kit/skills/review/SKILL.md").body).toBe(
      'Call mcp__plugin_kit_my-tools__add-note.\nOther <b> {{x}} \\$1 kit:review !`git status || echo "[the command failed]"`\n',
    );
    expect(markdown("codex/kit/skills/review/SKILL.md").body).toContain(
      "Codex <b> {{x}} $1 kit:review-agent <the output of",
    );
  });

  test("a link inside the workspace becomes a real file", async () => {
    const root = tempFolder();
    const dir = makeProject(
      {
        "../../pnpm-workspace.yaml": "",
        "../../shared/a.md": "Shared.",
        "skills/a/SKILL.md": "---\ndescription: d\n---\nx",
      },
      path.join(root, "plugins/kit"),
    );
    fs.symlinkSync(path.join(root, "shared"), path.join(dir, "skills/a/shared"));
    const copy = path.join((await build({ dir })).out, "codex/kit/skills/a/shared/a.md");
    expect([fs.realpathSync(copy), fs.readFileSync(copy, "utf8")]).toEqual([copy, "Shared."]);
  });
});

describe("agents and commands", () => {
  test("an agent's tools and model are translated for each host", () => {
    expect(markdown("claude/kit/agents/review.md")).toMatchObject({
      tools: "Read, mcp__plugin_kit_my-tools__add-note",
      model: "haiku",
    });
    expect(markdown("agent-plugins/kit/com.github.copilot/agents/review.agent.md")).toMatchObject({
      tools: ["Read", "my-tools/add-note"],
      model: "gpt-5.4",
    });
    expect(markdown("agent-plugins/kit/com.github.copilot/agents/team-lead.agent.md")).toEqual({
      name: "team-lead",
      description: "Leads.",
      tools: ["Read", "my-tools/add-note"],
      body: "Lead.\n",
    });
    expect(markdown("claude/kit/agents/team/lead.md")).toMatchObject({ name: "lead", color: "red" });
  });

  test("Codex gets them as skills, and the agent-plugins box does not", () => {
    expect(fs.readdirSync(path.join(built.dist, "codex/kit/skills"))).toEqual([
      "git-push",
      "if-hook-failed-tell-user-to-approve-hooks-again-with-slash-hooks",
      "long",
      "plain",
      "review",
      "review-agent",
      "sibling",
      "team-lead",
      "typed",
    ]);
    expect(fs.readdirSync(path.join(built.dist, "agent-plugins/kit/skills"))).toEqual([
      "long",
      "plain",
      "review",
      "sibling",
      "typed",
    ]);
    expect(built.plugins[0]?.boxes[1]?.support).toContainEqual(
      expect.objectContaining({ kind: "command", name: "git/push", level: "emulated" }),
    );
    expect(built.read("claude/kit/commands/git/push.md")).toBe("Push $ARGUMENTS.\n");
  });
});

describe("code", () => {
  test("naming a tool pulls in none of its code, and using it does", () => {
    expect(built.read("claude/kit/hooks/names.cjs")).not.toMatch(/TOOL_CODE|ZodError/);
    expect(built.read("claude/kit/hooks/uses.cjs")).toContain("TOOL_CODE");
  });

  test("a scoped tool's code is only in its own box", () => {
    expect(built.read("claude/kit/server/tools.cjs")).toContain("PRIVATE_CODE");
    expect(built.read("codex/kit/server/tools.cjs") + built.read("codex/kit/server/tools.json")).not.toMatch(
      /PRIVATE_CODE|Only here/,
    );
  });

  test("bins and scripts run from any folder, with CommonJS packages, import.meta.url and top-level await", async () => {
    expect((await run("codex/kit/bin/greet", "you")).stdout).toBe("commonjs you true\n");
    expect(await run("claude/kit/bin/waits")).toMatchObject({ code: 3, stdout: "commonjs\n" });
    expect((await run("agent-plugins/kit/skills/typed/scripts/count.cjs")).stdout).toBe("3 select\n");
    expect(fs.statSync(path.join(built.dist, "claude/kit/bin/plain.sh")).mode & 0o100).toBe(0o100);
  });

  test("a bin's crash names the author's line", async () => {
    expect(await run("claude/kit/bin/greet", "crash")).toMatchObject({
      code: 1,
      stderr: "Error: boom (bin/greet.ts:4)\n",
    });
  });

  test("the box carries the licences of what it bundles", () => {
    expect(built.read("claude/kit/THIRD_PARTY_NOTICES.md")).toMatch(
      /## legacy 2\.0\.0 \(ISC\)\n\n {4}The legacy licence\.\n\n## zod 4/,
    );
  });
});

describe("manifests", () => {
  test("take their facts from package.json and the config", () => {
    const common = {
      name: "kit",
      version: "1.2.3",
      description: "A test plugin.",
      author: { name: "A & B", email: "a@example.com" },
      repository: "https://example.com/r.git",
    };
    expect(built.json("claude/kit/.claude-plugin/plugin.json")).toEqual({
      ...common,
      displayName: "The Kit",
      icon: "./.claude-plugin/icon.png",
      dependencies: ["base"],
    });
    expect(built.json("codex/kit/.codex-plugin/plugin.json")).toMatchObject({
      ...common,
      interface: { displayName: "The Kit", category: "Dev", logo: "./.codex-plugin/icon.png" },
    });
    expect(built.json("agent-plugins/kit/plugin.json")).toMatchObject({
      ...common,
      extensions: { "com.example": { a: 1 }, "com.openai": { hooks: "./com.openai/hooks.json" } },
    });
    expect([built.read("codex/kit/README.md"), built.read("agent-plugins/kit/CHANGELOG.md")]).toEqual([
      "Read me.",
      "Changes.",
    ]);
  });

  test("other people's servers are translated for each box", () => {
    expect(built.json("claude/kit/.mcp.json").mcpServers).toMatchObject({
      local: { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/vendor/local.js"] },
      docs: { type: "http", headers: { "X-A": "b", Authorization: "Bearer ${DOCS_TOKEN}" }, alwaysLoad: true },
      old: { type: "sse" },
    });
    expect(built.json("codex/kit/.mcp.json").mcpServers).toEqual({
      "my-tools": {
        command: "node",
        args: ["./server/index.cjs"],
        cwd: ".",
        tools: { "add-note": { approval_mode: "approve" } },
      },
      local: { command: "node", args: ["./vendor/local.js"], cwd: ".", env: { MODE: "a" }, env_vars: ["LOCAL_KEY"] },
      docs: { url: "https://example.com/mcp", http_headers: { "X-A": "b" }, bearer_token_env_var: "DOCS_TOKEN" },
    });
    expect(built.json("agent-plugins/kit/mcp.json").mcpServers).toMatchObject({
      local: { type: "stdio", args: ["${PLUGIN_ROOT}/vendor/local.js"] },
      docs: { type: "streamable-http" },
    });
  });

  test("native JSON is merged, in its own box alone", () => {
    expect(built.json("claude/kit/hooks/hooks.json").hooks.Stop.map((group) => group.hooks[0].type)).toEqual([
      "command",
      "prompt",
    ]);
    expect(listFiles(built.dist).filter((file) => file.endsWith(".lsp.json"))).toEqual(["claude/kit/.lsp.json"]);
  });

  test("a guard is matched in each host's names, and fails closed there", () => {
    expect(built.json("claude/kit/hooks/hooks.json").hooks.PreToolUse).toMatchObject([
      {
        matcher: "^(mcp__plugin_kit_my-tools__add-note|mcp__(plugin_.+_)?git-hub__.+)$",
        hooks: [{ onFailure: "block" }],
      },
    ]);
    expect(built.json("codex/kit/hooks/hooks.json").hooks.PreToolUse).toMatchObject([
      { matcher: "^(mcp__my_tools__add_note|mcp__git_hub__.+)$", hooks: [{ onFailure: "block" }] },
    ]);
  });

  test("an existing script travels with its hook, to that hook's host", () => {
    expect(built.json("codex/kit/hooks/hooks.json").hooks.SessionStart[0].hooks[0]).toMatchObject({
      command: 'python3 "${PLUGIN_ROOT}/hooks/my check.py"',
      timeout: 3,
    });
    expect(listFiles(built.dist).filter((file) => file.endsWith(".py"))).toEqual([
      "agent-plugins/kit/hooks/my check.py",
      "codex/kit/hooks/my check.py",
    ]);
  });
});
