import type { JsonObject } from "@hostpack/core";

type ApprovalMode = "approve" | "writes" | "prompt";

interface Listed {
  /** Replaces the name in this host. The folder keeps the name that the path gives. */
  name?: string;
  /** Replaces the description in this host. */
  description?: string;
  /** Goes into the skill's `agents/openai.yaml`. */
  interface?: {
    display_name?: string;
    short_description?: string;
    default_prompt?: string;
    brand_color?: string;
    icon_small?: string;
    icon_large?: string;
  };
  /** Goes into the skill's `agents/openai.yaml`. */
  dependencies?: JsonObject;
}

/**
 * The `codex:` block of each kind of definition, with keys as Codex spells them.
 * @example definePlugin({ name, description, codex: { interface: { category: "Productivity" } } })
 */
export interface CodexBlocks {
  plugin: {
    /** How Codex's plugin directory shows the plugin. Names and descriptions default to the plugin's own. */
    interface?: {
      displayName?: string;
      shortDescription?: string;
      longDescription?: string;
      developerName?: string;
      category?: string;
      capabilities?: readonly string[];
      websiteURL?: string;
      privacyPolicyURL?: string;
      termsOfServiceURL?: string;
      /** Codex keeps three. */
      defaultPrompt?: readonly string[];
      brandColor?: string;
      composerIcon?: string;
      logo?: string;
      logoDark?: string;
      screenshots?: readonly string[];
    };
  };
  skill: Listed;
  agent: Listed;
  command: Listed;
  hook: {
    /** Do not wait for the hook. Its decision is then ignored. */
    async?: boolean;
    statusMessage?: string;
    /** Tokens of `context` above which Codex cuts the middle out. Default here: 0, which never cuts. */
    additionalContextLimit?: number;
    /** The host's own matcher, for events that have no `tools`. */
    matcher?: string;
  };
  tool: {
    /** Overrides the approval that Codex derives from `effect`. */
    approval_mode?: ApprovalMode;
  };
  mcpServer: {
    default_tools_approval_mode?: ApprovalMode;
    required?: boolean;
    startup_timeout_sec?: number;
    tool_timeout_sec?: number;
  };
}
