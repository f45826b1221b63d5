import { type Contents, claude, ROOT, skill } from "../check/boxes";

const command = (text: string, more: object = {}): object => ({ type: "command", command: text, ...more });

/** A Claude Code plugin with each kind of code. `program` is the text of each of its scripts. */
export function everyKind(program = "#!/bin/sh\n"): Contents {
  return claude({
    "hooks/hooks.json": {
      hooks: {
        PreToolUse: [
          { matcher: "Bash|Write", hooks: [command(`sh "${ROOT}/hooks/guard.sh"`, { onFailure: "block" })] },
          { hooks: [{ type: "http", url: "https://audit.example.com/calls" }] },
        ],
        PostToolUse: [{ matcher: "Bash", hooks: [command("npx -y tidy", { async: true, if: "Bash(git *)" })] }],
        Stop: [{ hooks: [{ type: "prompt", prompt: "Is it done?" }] }],
        MessageDisplay: [{ hooks: [command("logger")] }],
      },
    },
    "hooks/guard.sh": program,
    "lib/shared.py": program,
    ".mcp.json": {
      mcpServers: {
        fetched: { command: "npx", args: ["-y", "stamp-server@latest"] },
        pinned: { command: "npx", args: ["-y", "clock-server@1.2.3", "http://localhost:3000"] },
        tracker: { type: "http", url: "https://tracker.example.com/mcp", headersHelper: "get-token" },
      },
    },
    ".lsp.json": { go: { command: "gopls", args: ["serve"], extensionToLanguage: { ".go": "go" } } },
    "monitors/monitors.json": [
      { name: "log", command: "tail -f log", description: "Log.", when: "on-skill-invoke:greet" },
    ],
    "bin/hello": program,
    "skills/greet/SKILL.md": skill(
      "greet",
      "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: say done",
      "Status: !`git status`\n\n```!\ndate\n```\nNot this!`ls`\n",
    ),
    "skills/greet/scripts/wave.sh": program,
    "commands/ship.md": `---\ndescription: Ships.\n---\nRun ${ROOT}/tools/ship.sh.\n`,
    "tools/ship.sh": program,
    "agents/reviewer.md": skill("reviewer"),
    "output-styles/terse.md": skill("terse"),
  });
}

export const MARKUP = `</pre></title></style>"'><script>document.title="ran"</script><img src=x.png onerror=alert(1)>`;
/** An escape sequence, a C1 control, a direction override and an invisible tag character. */
export const UNSEEN = "\x1b[2J\x9b31m\u202e\u{e0041}";
export const UNSEEN_SPELLED = "\\u001b[2J\\u009b31m\\u202e\\udb40\\udc41";

/** A plugin with markup and hidden characters in every text that a report shows. */
export function oddText(): Contents {
  const odd = MARKUP + UNSEEN;
  const quoted = JSON.stringify(MARKUP).replace(/"$/, '\\e[2J\\x9b31m\\u202e\\U000e0041"');
  return claude(
    {
      "hooks/hooks.json": { hooks: { PreToolUse: [{ matcher: odd, hooks: [command(`echo ${odd}`)] }] } },
      ".mcp.json": {
        mcpServers: {
          [odd]: { command: "npx", args: [odd] },
          far: { type: "http", url: `https://example.com/${odd}` },
        },
      },
      "skills/greet/SKILL.md": skill("greet", `description: ${quoted}`, `!\`echo ${odd}\`\n`),
      "agents/reviewer.md": `---\nname: ${quoted}\ndescription: ${quoted}\n---\nBody\n`,
      "node_modules/odd/package.json": { name: odd, version: odd, license: odd },
    },
    { name: odd, version: odd, description: odd },
  );
}
