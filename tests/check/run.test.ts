import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { check } from "../../packages/hostpack/src/check";
import {
  APPROVALS,
  BEFORE_COMPACTION,
  gemini,
  MISBEHAVING,
  NEEDS_TOKEN,
  saying,
  serving,
  setting,
  withHook,
  withServer,
  withText,
} from "./behaviour";
import { claude, codex, hooks, ROOT, standard, writeBox } from "./boxes";

const scratch = mkdtempSync(join(tmpdir(), "hostpack run-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const folder = (contents) => writeBox(mkdtempSync(join(scratch, "box-")), contents);
const all = async (dir) => (await check({ dir, run: true })).diagnostics;
const faults = async (dir) => (await all(dir)).filter(({ severity }) => severity !== "note");
const node = (event, code, matcher = "Bash") =>
  withHook(
    event,
    `node "${ROOT}/a.cjs"`,
    { "a.cjs": `const event = JSON.parse(require("fs").readFileSync(0));\n${code}` },
    event.includes("Tool") ? matcher : undefined,
  );
const says = (event, answer) => node(event, `console.log(${JSON.stringify(JSON.stringify(answer))})`);
const DENY = {
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "No." },
};
const camel = (command) =>
  standard({ "com.github.copilot/hooks/hooks.json": { hooks: { preToolUse: [{ bash: command, matcher: "bash" }] } } });

test.each([
  ["hook-failed", /TypeError/, claude(node("PreToolUse", "event.input.command"))],
  ["hook-failed", /exit code 127.*not found/, claude(withHook("Stop", "absent-program"))],
  ["hook-failed", /no answer .* in 1 s/, claude(withHook("Stop", { command: "sleep 600", timeout: 1 }))],
  ["import-missing", /needs left-pad/, claude(node("Stop", 'if (event) require("left-pad")'))],
  [
    "hook-exit-ignored",
    /exits 3.*only 2 does/,
    claude(node("PreToolUse", 'if (event.tool_input.command.includes("shred")) process.exit(3)')),
  ],
  ["hook-exit-ignored", /exits 2, which blocks nothing in Claude Code/, claude(withHook("SessionStart", "exit 2"))],
  ["hook-exit-ignored", /in Codex: it blocked with no reason/, codex(withHook("PreToolUse", "exit 2"))],
  ["hook-output-ignored", /takes no decision/, claude(says("PreToolUse", { decision: "deny" }))],
  ["hook-output-ignored", /takes no context/, claude(says("SessionStart", { additionalContext: "Hi." }))],
  [
    "hook-output-ignored",
    /does not name the event/,
    claude(says("PreToolUse", { hookSpecificOutput: { permissionDecision: "deny" } })),
  ],
  [
    "hook-output-ignored",
    /other text beside its JSON/,
    claude(withHook("PreToolUse", `echo checking; echo '${JSON.stringify(DENY)}'`)),
  ],
  ["hook-output-ignored", /plain text/, claude(withHook("PostToolUse", "echo Remember the tests."))],
  [
    "hook-output-ignored",
    /Codex rejects: its reply has the key extra/,
    codex(says("PreToolUse", { ...DENY, extra: 1 })),
  ],
  ["hook-output-ignored", /Copilot CLI takes no decision/, camel(`echo '${JSON.stringify(DENY)}'`)],
  [
    "hook-output-cut",
    /12,000 characters.*2 KB preview/,
    claude(node("UserPromptSubmit", 'console.log("a".repeat(12000))')),
  ],
  ["hook-output-ignored", /reason on stdout/, claude(withHook("PreToolUse", "echo Because; exit 2"))],
  ["hook-failed", /Notification hook failed/, claude(withHook("Notification", "absent-program", {}, "idle_prompt"))],
  ["hook-exit-ignored", /exits 1/, claude(withHook("PreToolUse", { command: "exit 1", if: "Write(*.pem)" }))],
  [
    "hook-exit-ignored",
    /exits 1/,
    claude(node("PreToolUse", "/\\.pem$/.test(event.tool_input.file_path) && process.exit(1)", "Write")),
  ],
  ["hook-exit-ignored", /Gemini CLI: only a higher code/, gemini(withHook("BeforeTool", "echo No >&2; exit 1"))],
  ["hook-failed", /no answer .* in 0.5 s/, gemini(withHook("AfterAgent", { command: "sleep 600", timeout: 500 }))],
  ["server-failed", /ended with 1 before it answered.*Error: Broken/, claude(withServer('throw new Error("Broken")'))],
  ["import-missing", /needs left-pad/, claude(withServer('await import("left-pad")'))],
  ["server-tool-lost", /full name is over 128/, claude(withServer(serving([{ name: "a".repeat(120) }])))],
  [
    "tool-missing",
    /the tool lsit/,
    claude({ ...withServer(serving()), ...withText("Call mcp__plugin_kit_shelf__lsit.") }),
  ],
])("case %#: only running finds %s", async (code, message, contents) => {
  const dir = folder(contents);
  expect((await check({ dir, strict: true })).ok).toBe(true);
  expect(await faults(dir)).toMatchObject([{ code, message: expect.stringMatching(message) }]);
});

test.each([
  ["a guard that denies", claude(says("PreToolUse", DENY))],
  ["a guard that exits 2", claude(withHook("PreToolUse", "echo No >&2; exit 2"))],
  ["an approval", claude(says("PreToolUse", { decision: "approve", continue: true }))],
  ["feedback after a call", claude(says("PostToolUse", { decision: "block", reason: "Lint it." }))],
  ["context as plain text", claude(withHook("SessionStart", "echo Hello"))],
  ["a camelCase hook", camel(`grep -q '"toolArgs":{"command"' && echo '{"permissionDecision":"deny"}'`)],
  ["a hook that is written for bash", codex(withHook("Stop", "[[ -n $HOME ]]"))],
  ["variables for later commands", claude(withHook("SessionStart", 'echo "export A=1" >> "$CLAUDE_ENV_FILE"'))],
  ["a hook that asks git", claude(withHook("SessionStart", "git log -1"))],
  ["a hook with nothing to do", claude(withHook("PostToolUse", "grep -q tsconfig && true", {}, "Read"))],
  [
    "a hook that counts on its filter",
    claude(withHook("PreToolUse", { command: "grep -q 'npm publish' || exit 1", if: "Bash(npm publish*)" })),
  ],
  ["a refusal for Gemini CLI", gemini(withHook("BeforeTool", saying({ decision: "deny", reason: "No." })))],
  ["no objection in Gemini CLI", gemini(withHook("BeforeTool", saying({ decision: "allow" })))],
  ["Gemini CLI's separator", gemini(withHook("AfterAgent", 'node "${extensionPath}${/}a.cjs"', { "a.cjs": "" }))],
  [
    "a server that starts in its extension",
    gemini(
      { "a.mjs": serving() },
      { mcpServers: { a: { command: "node", args: ["a.mjs"], cwd: "${extensionPath}" } } },
    ),
  ],
  ["a server", claude(withServer(serving()))],
  ["a Codex server", codex(withServer(serving(), { args: ["./main.mjs"], cwd: "." }))],
  [
    "a setting's default",
    claude(
      { ...NEEDS_TOKEN, "main.mjs": `if (process.env.TOKEN !== "a") throw 1;${serving()}` },
      setting({ default: "a" }),
    ),
  ],
  [
    "packages that are shipped",
    claude({ ...withServer(`import "left-pad";${serving()}`), "node_modules/left-pad/index.js": "" }),
  ],
])("no wolf is cried at %s", async (_, contents) => {
  expect(await faults(folder(contents))).toEqual([]);
});

test.each([...APPROVALS, ...BEFORE_COMPACTION.map((row) => ["PreCompact", ...row])])(
  "on %s, the answer of %s",
  async (event, command, works) => {
    const found = await faults(
      folder(claude(withHook(event, command, {}, event === "PreCompact" ? undefined : "Bash"))),
    );
    expect(found.map(({ code }) => code)).toEqual(works ? [] : ["hook-output-ignored"]);
  },
);

test.each(["import-missing", "hook-exit-ignored", "hook-output-cut", "hook-holds-pipes"])(
  "%s is said once when reading finds it too",
  async (code) => expect(await faults(folder(MISBEHAVING[code]))).toMatchObject([{ code }]),
);

test("what is not tried, and what only another host loses, are notes", async () => {
  const proxied = 'require("http").get(process.env.HTTP_PROXY, () => process.exit(1))';
  const contents = claude({
    "a.cjs": proxied,
    ".mcp.json": { mcpServers: { far: { type: "http", url: "https://example.invalid/mcp" } } },
    "hooks/hooks.json": {
      hooks: {
        ...hooks("SessionStart", { command: "echo Hello" }).hooks,
        ...hooks("Stop", { command: `node "${ROOT}/a.cjs"` }).hooks,
        ...hooks("PreToolUse", { command: "true" }, "TodoWrite").hooks,
      },
    },
  });
  expect((await all(folder(contents))).map(({ severity, message }) => `${severity} ${message}`)).toEqual([
    expect.stringMatching(/^note The server "far" is remote/),
    expect.stringMatching(/^note Copilot CLI installs this layout too.*plain text/),
    expect.stringMatching(/^note The Stop hook was not judged: it tried to reach the network/),
    expect.stringMatching(/^note The PreToolUse hook was not judged: no sample passes/),
  ]);
});

test("a hook gets a clone's files and none of our variables, and leaves no process or file behind", async () => {
  vi.stubEnv("OUR_SECRET", "a");
  const record = join(scratch, "record.json");
  const code = `const fs = require("fs");
const { pid } = require("child_process").spawn("sleep", ["600"], { stdio: "inherit", detached: true });
fs.appendFileSync(${JSON.stringify(record)}, JSON.stringify({ pid, env: process.env, files: fs.readdirSync(__dirname) }) + "\\n");
fs.writeFileSync(__dirname + "/litter", "");
process.exit(0);`;
  const dir = folder(codex({ ...node("Stop", code), ".gitignore": "local.txt", "local.txt": "" }));
  execFileSync("git", ["init", "-q"], { cwd: dir });
  expect(await faults(dir)).toMatchObject([{ code: "hook-holds-pipes" }]);
  const { pid, env, files } = JSON.parse(readFileSync(record, "utf8"));
  expect(env).not.toHaveProperty("OUR_SECRET");
  expect(files).toEqual([".codex-plugin", ".gitignore", "a.cjs", "hooks"]);
  expect([existsSync(env.HOME), readdirSync(dir).includes("litter")]).toEqual([false, false]);
  await vi.waitFor(() =>
    expect(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout).toMatch(/^\s*(?:Z|$)/),
  );
});

test("the command says that it runs code, and refuses to with --read-only", () => {
  const hostpack = (...args) =>
    spawnSync(process.execPath, ["packages/hostpack/bin/hostpack.js", "check", ...args], { encoding: "utf8" });
  const dir = folder(claude(withHook("SessionStart", "exit 2")));
  expect(hostpack("--run", "--strict", dir)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^Running the plugin's hooks and servers.*hook-exit-ignored/s),
  });
  expect(hostpack("--run", "--read-only", dir).status).toBe(2);
});

test("the boxes of a source tree pass, in every host that it builds for", async () => {
  expect(await faults("examples/lab-kit")).toEqual([]);
});
