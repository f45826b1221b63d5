import { emulated, isObject, NATIVE, unsupported } from "@hostpack/core";
import type { HostFacts } from "@hostpack/host-kit";
import { CLAUDE_BLOCKS } from "./blocks";
import { planScript } from "./bridge/plan";
import { CLAUDE_EVENTS } from "./events";
import { GUEST_MATCHERS } from "./guests";
import { CLAUDE_HOOK_SUPPORT } from "./hook-support";
import { CLAUDE_MARKDOWN } from "./markdown";
import { isReservedName } from "./reserved-name";
import { RESIDENT_FIELDS } from "./resident";
import { CLAUDE_SYNTAX, inlineCommands } from "./syntax";
import { asToolName, CLAUDE_TOOLS, pluginToolName } from "./tool-names";

/** Claude Code 2.1.358. */
export const facts = {
  command: "claude",
  title: "Claude Code",
  testedVersion: "2.1.358",
  oldest: { version: "2.1.138", before: "Older versions are untested. Before 2.1.121 no hook can replace output." },
  installCommands: ({ source, marketplace, plugin }) => [
    ["plugin", "marketplace", "add", source],
    ["plugin", "install", `${plugin}@${marketplace}`],
  ],
  switchOff: (plugin) => `run \`claude plugin disable ${plugin}\``,
  updateCommands: ({ marketplace, plugin }) => [
    ["plugin", "marketplace", "update", marketplace],
    ["plugin", "update", `${plugin}@${marketplace}`],
  ],
  reservesName: isReservedName,
  placeholders: CLAUDE_SYNTAX,
  inlineCommands,
  markdown: CLAUDE_MARKDOWN,
  ownEventSees: {
    InstructionsLoaded: "the path of each instructions file",
    UserPromptExpansion: "each slash command and its arguments",
    PostToolBatch: "the input and the result of every tool call",
    TaskCreated: "each task's subject and description",
    TaskCompleted: "each task's subject and description",
    MessageDisplay: "every reply of the model",
    Notification: "each notification's text",
    Elicitation: "what MCP servers ask the user",
    ElicitationResult: "what the user answers to MCP servers",
    StopFailure: "the error and the model's last reply",
  },
  hidesUserSkills: true,
  // Longer context, or a longer result, becomes a file's path and a preview of 2 KB.
  maxContextLength: () => 10_000,
  maxToolResultLength: 50_000,
  // A description that a tool search loads may have 16,384, but not every user's session defers tools.
  maxToolDescriptionLength: 4096,
  maxInstructionsLength: 4096,
  maxSkillDescriptionLength: 1536,
  readsHookFilter: true,
  planScript,
  serverInheritsEnvironment: true,
  blocks: CLAUDE_BLOCKS,
  cosmeticHookOptions: ["statusMessage"],
  hookSupport: CLAUDE_HOOK_SUPPORT,
  fieldReaders: ["changes", "transcript"],
  ownEvents: CLAUDE_EVENTS,
  toolPatterns: {
    ...CLAUDE_TOOLS,
    shell: [...CLAUDE_TOOLS.shell, ...GUEST_MATCHERS.shell],
    edit: [...CLAUDE_TOOLS.edit, ...GUEST_MATCHERS.edit],
    web: [...CLAUDE_TOOLS.web, ...GUEST_MATCHERS.web],
    mcp: ["mcp__.*"],
  },
  residentSupport: (event) =>
    event in RESIDENT_FIELDS
      ? NATIVE
      : emulated(`it runs as a process, since the server cannot be relied on at ${event}`),
  mcpToolName: pluginToolName,
  mcpPattern: (server, tool) => `mcp__(plugin_.+_)?${asToolName(server)}__${tool ? asToolName(tool) : ".+"}`,
  maxToolNameLength: 128,
  projectDirSupport: NATIVE,
  // A server's CLAUDE_CODE_SESSION_ID is not the session's after --continue.
  sessionSupport: emulated("a hook tells the tool which session calls it"),
  callIdField: "tool_use_id",

  toolProblems({ inputSchema }) {
    const branches = [inputSchema, inputSchema.anyOf, inputSchema.oneOf, inputSchema.allOf].flat().filter(isObject);
    const properties = branches.flatMap((branch) => Object.keys(Object(Object(branch).properties)));
    return [...new Set(properties)]
      .filter((name) => !/^[\w.-]{1,64}$/.test(name))
      .map((name) => ({
        option: `the input property "${name}"`,
        support: unsupported("it drops a tool unless each property's name is 1 to 64 letters, digits, _, . or -"),
      }));
  },
} satisfies HostFacts;
