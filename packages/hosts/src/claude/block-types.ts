import type { JsonObject } from "@hostpack/core";

type Names = string | readonly string[];

interface Prompted {
  /** The `name` in its frontmatter. An agent is called by it; a skill answers to it and to its folder's name. */
  name?: string;
  /** Replaces the description in this host. */
  description?: string;
  /** A model's name or alias, such as `"haiku"`. */
  model?: string;
  effort?: string | number;
  background?: boolean;
}

interface Invoked extends Prompted {
  /** `"fork"` runs the text in a subagent. */
  context?: "fork";
  /** The subagent's type, with `context: "fork"`. */
  agent?: string;
  "argument-hint"?: string;
  /** Permission rules such as `"Bash(git *)"`, added to `allowedTools`. */
  "allowed-tools"?: Names;
  "disallowed-tools"?: Names;
  paths?: Names;
  hooks?: JsonObject;
}

/**
 * The `claude:` block of each kind of definition, with keys as Claude Code spells them.
 * @example defineAgent({ description, body, claude: { model: "haiku", maxTurns: 8 } })
 */
export interface ClaudeBlocks {
  plugin: {
    /** Plugins that are installed with this one. If one is missing, this plugin does not load at all. */
    dependencies?: readonly (string | { name: string; version?: string; marketplace?: string })[];
    /** Such as `{ "claude-code": ">=2.1.0" }`. */
    engines?: Readonly<Record<string, string>>;
    defaultEnabled?: boolean;
    documentationUrl?: string;
    supportUrl?: string;
    privacyPolicyUrl?: string;
    termsOfServiceUrl?: string;
    metadata?: JsonObject;
  };
  skill: Invoked;
  command: Invoked;
  agent: Prompted & {
    /** Tools by Claude Code's own names, added to `tools`. */
    tools?: Names;
    disallowedTools?: Names;
    maxTurns?: number;
    /** Skills whose text is loaded at the start. */
    skills?: Names;
    memory?: string;
    isolation?: string;
    color?: string;
  };
  hook: {
    /** One permission rule, such as `"Bash(git *)"`; no process starts for other calls. */
    if?: string;
    /** Do not wait for the hook. Its decision is then ignored. */
    async?: boolean;
    statusMessage?: string;
    /** The host's own matcher, for events that have no `tools`. */
    matcher?: string;
    /** Do not wait for the hook, and wake the model with its text if it exits with 2. */
    asyncRewake?: boolean;
    /** Put before that text. */
    rewakeMessage?: string;
    /** What the user sees of it. */
    rewakeSummary?: string;
    /** What runs a `command`. */
    shell?: "bash" | "powershell";
  };
  tool: {
    /** Keep the tool's schema in the context, and not behind a search. */
    alwaysLoad?: boolean;
  };
  mcpServer: { alwaysLoad?: boolean; timeout?: number; oauth?: JsonObject };
}
