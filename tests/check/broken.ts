import type { CHECK_CODES } from "../../packages/core/src/codes/check";
import type { Severity } from "../../packages/core/src/diagnostics";
import { MISBEHAVING } from "./behaviour";
import { type Contents, claude, codex, hooks, MCP_SCHEMA, marketplace, png, ROOT, skill, standard } from "./boxes";

export type BrokenBox = [severity: Severity, contents: Contents, level?: "directory"];
type BoxCode =
  | Exclude<keyof typeof CHECK_CODES, "budget-exceeded" | "check-option-invalid">
  | keyof typeof MISBEHAVING
  | "name-shadowed"
  | "skill-truncated"
  | "description-missing"
  | "description-too-long"
  | "script-missing"
  | "path-not-portable";

const withSkill = (keys: string, body?: string): Contents => ({ "skills/greet/SKILL.md": skill("greet", keys, body) });
const withHook = (handler: object, matcher?: string): Contents => ({
  "hooks/hooks.json": hooks("PreToolUse", handler, matcher),
});
const withServer = (server: object): Contents => ({ ".mcp.json": { mcpServers: { stamp: server } } });
const gemini = (files: Contents): Contents => ({
  "gemini-extension.json": { name: "kit", version: "1.0.0" },
  ...files,
});
const withAgent = (keys: string): Contents => ({ "agents/reviewer.md": skill("reviewer", keys) });

/** Skills with descriptions of about 500 characters, no two alike. */
export function manySkills(count: number, prefix = "s"): Contents {
  const names = Array.from({ length: count }, (_, index) => `${prefix}${index + 10}`);
  return Object.fromEntries(
    names.map((name) => [`skills/${name}/SKILL.md`, skill(name, `description: Use when${` ${name}`.repeat(123)}`)]),
  );
}

/** All that a directory asks for. */
export const LISTED: Contents = {
  "README.md": "The kit greets people by name. ".repeat(8),
  ".claude-plugin/icon.png": png(512, 512),
};

/** For each code, a box with that fault and no other. It is in Claude Code's layout wherever the fault can be. */
export const BROKEN: Record<BoxCode, BrokenBox> = {
  ...(Object.fromEntries(
    Object.entries(MISBEHAVING).map(([code, box]): [string, BrokenBox] => [code, ["warning", box]]),
  ) as Record<keyof typeof MISBEHAVING, BrokenBox>),
  "manifest-missing": ["warning", withSkill("")],
  "manifest-invalid": ["error", claude({}, { version: 1 })],
  "manifest-incomplete": ["warning", claude({}, { version: undefined })],
  "manifest-key-ignored": ["warning", claude({}, { mcpServer: {} })],
  "manifest-path-invalid": ["error", claude({}, { skills: "./absent" })],
  "plugin-name-invalid": ["error", claude({}, { name: "my kit" })],
  "plugin-name-reserved": ["warning", claude({}, { name: "claude-kit" })],
  "layout-shadowed": ["error", standard(codex(withHook({ command: "true" })))],
  "part-misplaced": ["warning", claude({ ".claude-plugin/skills/greet/SKILL.md": skill("greet") })],
  "part-unsupported": ["warning", codex(withAgent(""))],
  "agent-dropped": ["error", gemini(withAgent("color: red"))],
  "command-dropped": ["error", gemini({ "commands/ship.toml": 'description = "Ships."' })],
  "part-missing": ["error", claude(withAgent("skills: [kit:absent]"))],
  "name-repeated": ["warning", claude({ ...withAgent(""), "agents/second.md": skill("reviewer") })],
  "name-shadowed": ["warning", claude({ ...withSkill(""), "commands/greet.md": skill("greet") })],
  "file-encoding": ["error", claude({ "skills/greet/SKILL.md": Buffer.from(`\ufeff${skill("greet")}`, "utf16le") })],
  "frontmatter-not-strict": ["error", claude(withSkill('description: "Hello" or "hi", when said as "hey"'))],
  "frontmatter-key-ignored": ["warning", claude(withAgent("permissionMode: plan"))],
  "frontmatter-value-invalid": ["error", claude(withSkill("allowed-tools: 3"))],
  "skill-dropped": ["error", claude({ "skills/social/greet/SKILL.md": skill("greet") })],
  "skill-file-missing": ["warning", claude({ "skills/greet/greet.md": skill("greet") })],
  "skill-breaks-spec": ["error", standard({ "skills/greet/SKILL.md": skill("welcome") })],
  "skill-truncated": ["warning", standard(withSkill("", "Say hello. ".repeat(800)))],
  "skill-name-vague": ["warning", codex({ "skills/helper/SKILL.md": skill("helper") })],
  "description-missing": ["warning", claude({ "commands/ship.md": "Ship it." })],
  "description-too-long": ["warning", claude(withSkill(`description: Use when ${"asked ".repeat(262)}`))],
  "description-lacks-trigger": ["warning", claude(withSkill("description: A friendly greeting."))],
  "descriptions-alike": [
    "warning",
    claude({
      ...withSkill("description: Greets a new customer warmly. Use when a customer arrives."),
      "skills/welcome/SKILL.md": skill("welcome", "description: Use when new customers arrive, to greet them."),
    }),
  ],
  "listing-overflow": ["warning", claude(manySkills(60))],
  "agent-tool-unknown": ["warning", claude(withAgent("tools: Read, Bsh"))],
  "tool-missing": ["warning", claude(withSkill("", "Call mcp__plugin_kit_stamp__now."))],
  "link-broken": ["warning", claude(withSkill("", "Follow [the guide](guide.md)."))],
  "hook-invalid": ["error", claude(withHook({}))],
  "hook-dropped": ["error", claude({ "hooks/hooks.json": hooks("BeforeTool", { command: "true" }) })],
  "hook-key-ignored": ["warning", claude(withHook({ command: "true", timeoutSec: 5 }))],
  "matcher-invalid": ["error", claude(withHook({ command: "true" }, "Bash("))],
  "matcher-unmatched": ["warning", claude(withHook({ command: "true" }, "bash"))],
  "server-invalid": ["error", claude(withServer({ command: "node", args: "x.js" }))],
  "server-dropped": ["error", claude(withServer({ url: "https://example.com/mcp" }))],
  "server-key-ignored": ["warning", claude(withServer({ command: "stamp", cwd: "." }))],
  "server-name-clash": [
    "warning",
    marketplace({
      one: codex(withServer({ command: "one" }), { name: "one" }),
      two: codex(withServer({ command: "two" }), { name: "two" }),
    }),
  ],
  "component-invalid": ["error", claude({ ".lsp.json": { go: { command: "gopls" } } })],
  "setting-undeclared": ["error", claude(withServer({ command: "stamp", env: { KEY: "${user_config.key}" } }))],
  "script-missing": ["error", claude(withHook({ command: `node "${ROOT}/guard.js"` }))],
  "script-crlf": [
    "error",
    claude({ ...withHook({ command: `"${ROOT}/guard.sh"` }), "guard.sh": "#!/bin/sh\r\ntrue\r\n" }),
  ],
  "not-executable": [
    "error",
    claude({ ...withHook({ command: `"${ROOT}/guard.sh"` }), "guard.sh": { plain: "#!/bin/sh\n" } }),
  ],
  "path-relative": ["error", claude({ ...withServer({ command: "node", args: ["./server.js"] }), "server.js": "" })],
  "root-unquoted": ["warning", claude({ ...withHook({ command: `node ${ROOT}/guard.js` }), "guard.js": "" })],
  "variable-unfilled": [
    "error",
    claude({ ...withServer({ command: "node", args: ["${PLUGIN_ROOT}/server.js"] }), "server.js": "" }),
  ],
  "package-unpinned": ["warning", claude(withServer({ command: "npx", args: ["-y", "stamp-server"] }))],
  "url-insecure": ["warning", claude(withServer({ type: "http", url: "http://example.com/mcp" }))],
  symlink: ["error", claude({ ...withSkill(""), "skills/greet/guide.md": { linkTo: "absent.md" } })],
  "secret-shipped": ["warning", claude({ "notes.md": `token: ghp_${"aB3dE5".repeat(6)}` })],
  "machine-path": ["warning", claude(withServer({ command: "node", args: ["/Users/mkaur/kit/server.js"] }))],
  "path-not-portable": ["error", claude({ "docs/aux.md": "" })],
  "hosted-bin-refused": ["note", claude({ "bin/greet": "#!/bin/sh\n" })],
  "hosted-shell-sealed": ["note", claude({ ...withSkill(""), "skills/greet/scripts/greet.sh": "#!/bin/sh\n" })],
  "hosted-stdio-skipped": [
    "note",
    standard({ "mcp.json": { $schema: MCP_SCHEMA, mcpServers: { stamp: { type: "stdio", command: "stamp" } } } }),
  ],
  "readme-missing": ["error", claude({ ...LISTED, "README.md": "# Kit" }), "directory"],
  "license-missing": ["error", claude(LISTED, { license: undefined }), "directory"],
  "icon-missing": ["warning", claude({ ...LISTED, ".claude-plugin/icon.png": undefined }), "directory"],
  "icon-invalid": ["warning", claude({ ...LISTED, ".claude-plugin/icon.png": png(64, 32) }), "directory"],
  "privacy-url-missing": [
    "warning",
    claude({ ...LISTED, ...withServer({ type: "http", url: "https://example.com/mcp" }) }),
    "directory",
  ],
  "system-file": ["warning", claude({ ...LISTED, ".DS_Store": "" }), "directory"],
  "directory-limit": ["error", claude({ ...LISTED, "data.txt": "row\n".repeat(1_500_000) }), "directory"],
  "catalogue-invalid": ["error", marketplace({ kit: claude() }, { source: { source: "local", path: "./kit" } })],
  "catalogue-source-missing": ["error", marketplace({ kit: claude() }, { source: "./absent" })],
  "catalogue-mismatch": ["warning", marketplace({ kit: claude() }, { version: "2.0.0" })],
};
