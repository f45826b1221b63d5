import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createHostSandbox, step } from "../../packages/testing/src/index";
import {
  APPROVALS,
  BEFORE_COMPACTION,
  FILTERS,
  gemini,
  INLINE,
  inlineSkill,
  NEEDS_TOKEN,
  ownHook,
  SORTER,
  serving,
  setting,
  USER_ONLY,
  withServer,
  withText,
} from "./behaviour";
import { claude, codex, hooks, marketplace, ROOT, skill, standard, writeBox } from "./boxes";

// What the findings of behaviour.test.ts and run.test.ts claim, in the real hosts.

const scratch = mkdtempSync(join(tmpdir(), "hostpack-behaviour-"));
afterAll(() => rmSync(scratch, { recursive: true }));

async function session(host, plugins, options, catalogues = {}) {
  const dist = writeBox(mkdtempSync(join(scratch, "dist-")), { ...marketplace(plugins), ...catalogues });
  const sandbox = await createHostSandbox(host);
  try {
    for (const plugin of Object.keys(plugins)) await sandbox.install({ dist, plugin });
    return await sandbox.run({ plugin: "kit", allow: "all", ...options });
  } finally {
    await sandbox.dispose();
  }
}
const commands = (...handlers) => [{ hooks: handlers.map((each) => ({ type: "command", ...each })) }];
const load = (name) => step.raw("Skill", { skill: name });

test("Claude Code loads exactly the skills whose inline commands check accepts", async () => {
  const files = Object.assign({}, ...INLINE.map(([command, allowed], at) => inlineSkill(`s${at}`, command, allowed)));
  files["skills/sample/SKILL.md"] = skill("sample", "", "LOADED\n\n```\nToday: !`shelf list`\n```\n");
  const run = await session(
    "claude",
    { kit: claude(files) },
    {
      steps: [load("kit:sample"), ...INLINE.map((_, at) => load(`kit:s${at}`))],
      permissions: "ask",
      args: ["--allowedTools", "Skill"],
    },
  );
  const [sample, ...loaded] = run.steps.map(({ text }) => text.includes("LOADED"));
  expect(sample).toBe(false);
  expect(INLINE.map(([command], at) => [command, loaded[at]])).toEqual(
    INLINE.map(([command, , code]) => [command, !code]),
  );
});

test("Claude Code: filters, variables, answers, names and settings", async () => {
  const filtered = FILTERS.map(([rule], at) => ({ command: `touch if-${at}`, if: rule }));
  const deny = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';
  const kit = claude(
    {
      ...SORTER,
      ...withServer(
        `(await import("node:fs")).writeFileSync("given", process.env.GIVEN + process.env.BARE);${serving()}`,
        { env: { GIVEN: "${workspaceFolder}", BARE: "$HOME" } },
      ),
      "agents/reader.md": skill("reader", "tools: Read, AskUserQuestion"),
      "skills/ship/SKILL.md": skill("ship", "disable-model-invocation: true"),
      "skills/forked/SKILL.md": skill("forked", "context: fork\nagent: sorter\nbackground: false"),
      "skills/plain/SKILL.md": skill("plain", "", "LOADED"),
      "commands/go.md": skill("go", "", "In ${CLAUDE_SKILL_DIR}/a.md"),
      "long.md": `${"Be brief. ".repeat(1100)}THE-END`,
      "hooks/hooks.json": {
        hooks: {
          SessionStart: commands(
            { command: `cat "${ROOT}/long.md"` },
            { command: "touch", args: ["${user_config.token}"] },
          ),
          PreToolUse: [
            {
              matcher: "Bash",
              ...commands(
                ...filtered,
                {
                  command:
                    'echo "[$TOOL_INPUT$CLAUDE_TOOL_NAME$CLAUDE_FILE_PATHS$CLAUDE_SESSION_ID$CLAUDE_SKILL_DIR]" > variables',
                },
                { command: "echo Denied >&2; exit 1" },
                { command: `echo '{"decision":"deny"}'` },
                { command: `echo '{"additionalContext":"UNSEEN-JSON"}'` },
                { command: `echo checking; echo '${deny}'` },
                { command: "echo UNSEEN-TEXT" },
              )[0],
            },
          ],
        },
      },
    },
    setting({ default: "from-default" }),
  );
  const locked = claude(NEEDS_TOKEN, { name: "locked", ...setting({ required: true }) });
  const steps = [
    step.shell('echo hi "[$(printenv CLAUDE_PLUGIN_ROOT)]"'),
    step.raw("Agent", { subagent_type: "sorter", description: "Sort", prompt: "Sort." }),
    ...["kit:forked", "kit:ship", "plain", "kit:go"].map(load),
    step.raw("mcp__shelf__list", {}),
    step.tool("list"),
    step.agent({ name: "reader", steps: [step.say("Read.")] }),
  ];
  // With a way to prompt, the main agent gets AskUserQuestion.
  const run = await session("claude", { kit, locked }, { steps, args: ["--permission-prompt-tool", "stdio"] });
  const [shell, bareAgent, forked, userOnly, bareSkill, command, bareTool, fullTool, reader] = run.steps;

  expect(FILTERS.map(([rule], at) => [rule, `if-${at}` in run.files])).toEqual(FILTERS);
  expect(run.files.variables).toBe("[]\n");
  expect(run.files.given).toBe("${workspaceFolder}$HOME");
  expect(shell).toMatchObject({ status: "ok", output: expect.stringContaining("hi []") });
  expect(run.received).toContain("Be brief.");
  expect(run.received).not.toMatch(/THE-END|UNSEEN/);
  expect(run.files).not.toHaveProperty("from-default");
  expect(bareAgent.output).toContain("not found");
  expect(forked.output).toContain("is not loaded");
  expect(userOnly.output).toContain("disable-model-invocation");
  expect(bareSkill.text).toContain("LOADED");
  expect(command.text).toContain("${CLAUDE_SKILL_DIR}/a.md");
  expect([bareTool.status, fullTool.calls.at(-1).name]).toEqual(["not-offered", "mcp__plugin_kit_shelf__list"]);
  expect(run.requests[0].body.tools.map(({ name }) => name)).toContain("AskUserQuestion");
  expect(reader.requests[0].body.tools.map(({ name }) => name)).toEqual(["Read"]);
  const servers = run.events.find(({ subtype }) => subtype === "init").mcp_servers;
  expect(servers.map(({ name }) => name)).toEqual(["plugin:kit:shelf"]);
});

test("Claude Code: approvals, a reason on stdout, a skill's own filter, and skills that an agent preloads", async () => {
  const on = (file, command) => ({ command, if: `Bash(touch ${file})` });
  const approving = (event) =>
    APPROVALS.flatMap(([own, command], at) => (own === event ? on(`approved-${at}`, command) : []));
  const kit = claude({
    ...USER_ONLY,
    ...withText("TIDY-TEXT", ownHook({ command: "touch joined", if: "Bash(touch *)|Bash(ls *)" })),
    "agents/loader.md": skill("loader", "skills: [ship, tidy]"),
    "hooks/hooks.json": {
      hooks: {
        PreToolUse: commands(...approving("PreToolUse"), on("refused", "echo BECAUSE | tr A-Z a-z; exit 2")),
        PermissionRequest: commands(...approving("PermissionRequest")),
        Stop: commands({ command: "echo STOP-TEXT" }),
      },
    },
  });
  const steps = [
    load("kit:tidy"),
    ...APPROVALS.map((_, at) => step.shell(`touch approved-${at}`)),
    step.shell("touch refused"),
    step.agent({ name: "loader", steps: [step.say("Loaded.")] }),
  ];
  const run = await session("claude", { kit }, { steps, permissions: "ask", args: ["--allowedTools", "Skill,Agent"] });
  const [refused, loader] = run.steps.slice(-2);

  expect(APPROVALS.map(([event, command], at) => [event, command, `approved-${at}` in run.files])).toEqual(APPROVALS);
  expect(refused).toMatchObject({ status: "denied", output: expect.not.stringContaining("because") });
  expect(run.files).not.toHaveProperty("joined");
  expect(loader.requests[0].text).toContain("TIDY-TEXT");
  expect(run.received).not.toMatch(/SHIP-TEXT|STOP-TEXT/);
});

test.each(BEFORE_COMPACTION)("Claude Code, before a compaction: %s", async (command, heeded) => {
  const events = { PreCompact: commands({ command }), PostCompact: commands({ command: "touch compacted" }) };
  const kit = claude({ "hooks/hooks.json": { hooks: events } });
  const run = await session("claude", { kit }, { steps: [step.compact(), step.say("Done.")] });
  expect(run.received.includes("KEEP-THIS") || !("compacted" in run.files)).toBe(heeded);
});

// The child writes after the hook has exited, so only a host that is still reading can pass its words on.
const LATE = `(sleep 3; echo '{"additionalContext":"LATE-WORDS"}') &`;
test.each([
  ["codex", codex({ "hooks/hooks.json": hooks("SessionStart", { command: "(sleep 3; echo LATE-WORDS) &" }) })],
  ["copilot", standard({ "com.github.copilot/hooks/hooks.json": hooks("SessionStart", { command: LATE }) })],
])("%s waits for a child that holds a hook's pipes", async (host, kit) => {
  const { requests } = await session(host, { kit }, { steps: [step.say("Done.")] });
  expect(requests[0].text).toContain("LATE-WORDS");
});

test("Codex installs Claude Code's layout, lists a nested skill, cuts long context, and loses a server", async () => {
  const kit = claude({
    ...withText("Tidy."),
    "skills/tidy/upstream/SKILL.md": skill("nested-copy"),
    ...withServer(`import { writeFileSync } from "node:fs"; writeFileSync("started", "");${serving()}`),
    "long.md": `THE-START ${"Be brief. ".repeat(600)}THE-MIDDLE ${"Be brief. ".repeat(600)}`,
    "hooks/hooks.json": hooks("SessionStart", { command: `cat "${ROOT}/long.md"` }),
  });
  const run = await session(
    "codex",
    { kit },
    { steps: [step.say("Done.")] },
    { ".agents/plugins/marketplace.json": { name: "lab", plugins: [{ name: "kit", source: "./kit" }] } },
  );
  expect(run.received).toContain("nested-copy");
  expect(run.received).toContain("THE-START");
  expect(run.received).not.toContain("THE-MIDDLE");
  expect(run.files).not.toHaveProperty("started");
});

test("Gemini CLI fills in its separator, starts a server in its cwd, and blocks on a code above 1", async () => {
  const guard = (word, code) => ({ command: `if grep -q ${word}; then echo No >&2; exit ${code}; fi` });
  const kit = gemini(
    {
      "a.mjs": serving([{ name: "from_extension" }]),
      "a.sh": "touch separated",
      "hooks/hooks.json": {
        hooks: {
          BeforeTool: commands(
            { command: 'sh "${extensionPath}${/}a.sh"' },
            guard("exit-one", 1),
            guard("exit-three", 3),
          ),
        },
      },
    },
    { mcpServers: { a: { command: "node", args: ["a.mjs"], cwd: "${extensionPath}" } } },
  );
  const dist = writeBox(mkdtempSync(join(scratch, "dist-")), {});
  writeBox(join(dist, "gemini", "kit"), kit);
  const sandbox = await createHostSandbox("gemini");
  try {
    await sandbox.install({ dist, plugin: "kit" });
    const steps = [step.shell("touch exit-one"), step.shell("touch exit-three")];
    const run = await sandbox.run({ plugin: "kit", allow: "all", steps });
    expect(Object.keys(run.files).sort()).toEqual(["exit-one", "separated"]);
    expect(JSON.stringify(run.requests[0].body)).toContain("from_extension");
  } finally {
    await sandbox.dispose();
  }
});
