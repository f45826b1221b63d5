import { type Contents, claude, hooks, ROOT, skill } from "./boxes";

export const withHook = (
  event: string,
  handler: string | object,
  files: Contents = {},
  matcher?: string,
): Contents => ({
  "hooks/hooks.json": hooks(event, typeof handler === "string" ? { command: handler } : handler, matcher),
  ...files,
});
export const withServer = (text: string, entry = {}, path = "main.mjs"): Contents => ({
  ".mcp.json": { mcpServers: { shelf: { command: "node", args: [`${ROOT}/${path}`], ...entry } } },
  [path]: text,
});
export const withText = (body: string, keys = ""): Contents => ({ "skills/tidy/SKILL.md": skill("tidy", keys, body) });
export const SORTER = { "agents/sorter.md": skill("sorter") };

/** A server that lists these tools. */
export const serving = (tools: object[] = [{ name: "list" }]): string => `
import { createInterface } from "node:readline";
const tools = ${JSON.stringify(tools)}.map((tool) => ({ inputSchema: { type: "object" }, ...tool }));
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } };
  const result = { initialize: hello, "tools/list": { tools } }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result, error: result ? undefined : { code: -32601, message: "" } }));
});
`;

export const setting = (keys: object): object => ({
  userConfig: { token: { type: "string", title: "Token", description: "A token.", ...keys } },
});
export const NEEDS_TOKEN = withServer(serving(), { env: { TOKEN: "${user_config.token}" } });

/**
 * Inline commands with their `allowed-tools`, and what `check` says; nothing where the skill loads outside a repository.
 * A grant lasts for the session, so the skills that need none come first, and no two grants overlap.
 */
export const INLINE: [command: string, allowed: string, code?: string][] = [
  ["git log -1", "", "inline-command-fails"],
  ["git log -1 || echo none", ""],
  ["git log -1 | head -1", ""],
  ["cat absent.txt 2>/dev/null", "", "inline-command-fails"],
  ["which absent-program", "", "inline-command-fails"],
  ["test -f absent.txt", ""],
  ["find . -name '*.js' | sort | head -3", ""],
  ["node --version", ""],
  ["git fetch || true", "", "inline-command-unapproved"],
  ["echo $(pwd)", "", "inline-command-unapproved"],
  [`cat "${ROOT}/note.sh"`, "", "inline-command-unapproved"],
  ["node -p 2", "Read", "inline-command-unapproved"],
  ["node -p 3", "Bash(node)", "inline-command-unapproved"],
  ["node -p 4 && awk 'BEGIN {}'", "Bash(node -p 4)", "inline-command-unapproved"],
  ["node -p 5 | head -1", "Read, Bash(node -p 5:*)"],
  ["node -p 6 2>/dev/null", "Bash(node -p 6 *)"],
  [`sh "${ROOT}/note.sh"`, "Bash(sh *)"],
  [`sh "${ROOT}/absent.sh"`, "Bash(sh *)", "script-missing"],
  ['sh "${CLAUDE_SKILL_DIR}/own.sh"', "Bash(sh *)"],
  ["sh own.sh", "Bash(sh *)", "path-relative"],
  ["echo $(pwd)", "Bash"],
  ['sh "${SKILL_DIR}/own.sh"', "Bash", "variable-unfilled"],
  ["sh {baseDir}/own.sh", "Bash", "variable-unfilled"],
  [`"${ROOT}/bin/absent" 2>/dev/null`, "Bash", "script-missing"],
  ["gh pr view", "Bash", "inline-command-fails"],
];

export const inlineSkill = (name: string, command: string, allowed: string): Contents => ({
  [`skills/${name}/SKILL.md`]: skill(name, allowed && `allowed-tools: ${allowed}`, `LOADED !\`${command}\``),
  [`skills/${name}/own.sh`]: "true\n",
  "note.sh": "true\n",
});

/** Each `if` on a hook for Bash, and whether `echo hi` passes it. */
export const FILTERS: [rule: string, runs: boolean][] = [
  ["Bash(echo *)", true],
  ["Bash(echo:*)", true],
  ["Bash", true],
  ["Bash(echo *)|Bash(ls *)", false],
  ["Bash(echo *), Bash(ls *)", false],
  ["Bash|Write", false],
  ["Bash(echo *|ls *)", false],
  ["Bash(^echo)", false],
  ["bash(echo *)", false],
  ["Write(*.ts)", false],
  ["echo *", false],
  ["*", false],
];

export const saying = (answer: object): string => `echo '${JSON.stringify(answer)}'`;
const specific = (hookEventName: string, keys: object): string =>
  saying({ hookSpecificOutput: { hookEventName, ...keys } });

/** Ways to approve a command, and whether Claude Code then runs it. */
export const APPROVALS: [event: string, command: string, works: boolean][] = [
  ["PreToolUse", saying({ decision: "approve" }), true],
  ["PreToolUse", saying({ decision: "allow" }), false],
  ["PreToolUse", saying({ permissionDecision: "allow" }), false],
  ["PreToolUse", `${saying({ decision: "approve" })} >&2`, false],
  ["PermissionRequest", specific("PermissionRequest", { decision: { behavior: "allow" } }), true],
  ["PermissionRequest", specific("PermissionRequest", { permissionDecision: "allow" }), false],
];

/** Answers before a compaction, and whether Claude Code heeds them. */
export const BEFORE_COMPACTION: [command: string, heeded: boolean][] = [
  [specific("PreCompact", { additionalContext: "KEEP-THIS" }), false],
  [saying({ decision: "block", reason: "Not now." }), true],
  ["echo Not now. >&2; exit 2", true],
];

/** A skill's frontmatter with one hook for commands. */
export const ownHook = (handler: object): string =>
  `hooks: ${JSON.stringify({ PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", ...handler }] }] })}`;
export const USER_ONLY = { "skills/ship/SKILL.md": skill("ship", "disable-model-invocation: true", "SHIP-TEXT") };

export const gemini = (contents: Contents, manifest = {}): Contents => ({
  "gemini-extension.json": { name: "kit", version: "1.0.0", ...manifest },
  ...contents,
});

/** For each code that is found by reading, a box with that fault alone. */
export const MISBEHAVING = {
  "nothing-loads": claude({ "src/tidy/SKILL.md": skill("tidy") }),
  "inline-command-fails": claude(withText("!`git diff`")),
  "inline-command-in-sample": claude(withText("Write this:\n\n```\nToday: !`shelf list`\n```\n")),
  "inline-command-unapproved": claude(withText("!`npm test`", "allowed-tools: Bash(git *)")),
  "name-unreachable": claude({ ...SORTER, ...withText('Start an agent with subagent_type="sorter".') }),
  "tool-withheld": claude({ "agents/sorter.md": skill("sorter", "tools: Read", "Use the Write tool to save it.") }),
  "reference-user-only": claude({
    ...withText("Then invoke the `ship` skill."),
    "skills/ship/SKILL.md": skill("ship", "disable-model-invocation: true"),
  }),
  "variable-unset": claude(withHook("PostToolUse", 'prettier --write "$CLAUDE_FILE_PATHS"')),
  "setting-unset": claude(NEEDS_TOKEN, setting({ required: true })),
  "import-missing": claude(withServer(`import "left-pad";${serving()}`)),
  "option-doubtful": claude(withHook("Stop", { command: "true", timeout: 5000 })),
  "hook-exit-ignored": claude(withHook("PreToolUse", "grep -q sudo || exit 0; echo Denied >&2; exit 1")),
  "hook-output-cut": claude(withHook("SessionStart", `cat "${ROOT}/a.md"`, { "a.md": "Be brief. ".repeat(1100) })),
  "hook-holds-pipes": claude(withHook("SessionStart", "sleep 600 &")),
};
