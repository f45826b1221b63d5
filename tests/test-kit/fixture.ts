import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { hostsOf } from "../support/hosts";

const SERVER = `
const tools = ["stamp", "break-it"].map((name) => ({
  name,
  description: "The " + name + " tool.",
  inputSchema: { type: "object", properties: { label: { type: "string" } } },
}));
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "fixture", version: "1.0.0" },
    instructions: "SERVER-INSTRUCTIONS",
  }),
  "tools/list": () => ({ tools: process.argv[2] === "no-tools" ? [] : tools }),
  "tools/call": ({ name, arguments: input }) => ({
    isError: name === "break-it",
    content: [{ type: "text", text: [process.argv[2], name, input.label, process.env.KIT_FLAVOUR].join(" ") }],
  }),
};
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: "No." } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

const HOOK = `
const [event, flat] = process.argv.slice(2);
const raw = require("node:fs").readFileSync(0, "utf8");
const input = JSON.parse(raw);
const say = (fields) => console.log(JSON.stringify(flat ? fields : { hookSpecificOutput: { hookEventName: event, ...fields } }));
const block = (reason) => console.log(JSON.stringify({ decision: "block", reason }));
require("node:fs").appendFileSync(input.cwd + "/events.log", event + "\\n");
if (event === "SessionStart") say({ additionalContext: "START-CONTEXT" });
if (event === "UserPromptSubmit" && input.prompt.includes("forbidden")) block("PROMPT-BLOCKED");
if (event === "PreToolUse" && raw.includes("forbidden")) say({ permissionDecision: "deny", permissionDecisionReason: "GUARD-SAYS-NO" });
if (event === "PermissionRequest" && raw.includes("granted")) say(flat ? { behavior: "allow" } : { decision: { behavior: "allow" } });
if (event === "Stop" && !input.stop_hook_active && process.env.KEEP_GOING) block("KEEP-GOING");`;

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PreCompact", "Stop"];
const SCHEMAS = "https://agent-plugins.org/schemas/1.0.0";

function hooks(root, flag = "") {
  const entry = (event) => [{ hooks: [{ type: "command", command: `node "\${${root}}/hook.cjs" ${event} ${flag}` }] }];
  return { hooks: Object.fromEntries(EVENTS.map((event) => [event, entry(event)])) };
}

/** The hosts for which `writeDist` has a box. */
export const FIXTURE_HOSTS = hostsOf(["claude", "codex", "agent-plugins"]);

const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function tempFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "kit-fixture-")));
  return folders.at(-1);
}

/** Writes a marketplace with one small plugin in all three boxes. `everyBox` adds or replaces files in each. */
export function writeDist({
  name = "kit",
  version = "1.0.0",
  withHooks = true,
  remote = false,
  everyBox = {},
  dist = tempFolder(),
} = {}) {
  const server = `${name}-server`;
  const agent = "---\nname: reviewer\ndescription: Reviews changes.\n---\nAGENT-BODY\n";
  const common = {
    "server.cjs": SERVER,
    "hook.cjs": HOOK,
    "skills/hello/SKILL.md": `---\nname: hello\ndescription: Greets people.\n---\nSKILL-BODY of ${name} ${version}\n`,
  };
  const servers = (script, extra, type) => ({
    [server]: { command: "node", args: [script, name], ...extra },
    ...(remote ? { tracker: { type, url: "https://tracker.invalid/mcp" } } : {}),
  });
  const flavour = { type: "string", title: "Flavour", description: "A setting.", default: "plain" };
  const boxes = {
    claude: {
      ".claude-plugin/plugin.json": { name, version, userConfig: { flavour } },
      ".mcp.json": {
        mcpServers: servers(
          "${CLAUDE_PLUGIN_ROOT}/server.cjs",
          { env: { KIT_FLAVOUR: "${user_config.flavour}" } },
          "http",
        ),
      },
      "agents/reviewer.md": agent,
      "hooks/hooks.json": withHooks && hooks("CLAUDE_PLUGIN_ROOT"),
    },
    codex: {
      ".codex-plugin/plugin.json": { name, version },
      ".mcp.json": { mcpServers: servers("./server.cjs", { cwd: ".", env_vars: ["KIT_FLAVOUR"] }, "http") },
      "hooks/hooks.json": withHooks && hooks("PLUGIN_ROOT"),
    },
    "agent-plugins": {
      "plugin.json": {
        $schema: `${SCHEMAS}/plugin.schema.json`,
        name,
        version,
        extensions: withHooks ? { "com.openai": { hooks: "./com.openai/hooks.json" } } : {},
      },
      "mcp.json": {
        $schema: `${SCHEMAS}/mcp.schema.json`,
        mcpServers: servers("./server.cjs", { type: "stdio" }, "streamable-http"),
      },
      "com.openai/hooks.json": withHooks && hooks("PLUGIN_ROOT"),
      "com.github.copilot/hooks/hooks.json": withHooks && hooks("PLUGIN_ROOT", "flat"),
      "com.github.copilot/agents/reviewer.md": agent,
    },
  };
  const catalogue = (box) => ({ name, owner: { name: "Test" }, plugins: [{ name, source: `./${box}/${name}` }] });
  const files = {
    ".claude-plugin/marketplace.json": catalogue("claude"),
    ".agents/plugins/marketplace.json": catalogue("codex"),
    ".github/plugin/marketplace.json": catalogue("agent-plugins"),
  };
  for (const [box, own] of Object.entries(boxes)) {
    for (const [path, content] of Object.entries({ ...common, ...own, ...everyBox }))
      files[`${box}/${name}/${path}`] = content;
  }
  for (const [path, content] of Object.entries(files).filter(([, content]) => content)) {
    mkdirSync(dirname(join(dist, path)), { recursive: true });
    writeFileSync(join(dist, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return dist;
}
