interface Described {
  /** Replaces the name in this host, and so names its folder or file in the `agent-plugins` box. */
  name?: string;
  /** Replaces the description in this host, and so in the whole `agent-plugins` box. */
  description?: string;
}

/**
 * The `copilot:` block of each kind of definition.
 * @example defineAgent({ description, body, copilot: { model: "gpt-5.4" } })
 */
export interface CopilotBlocks {
  skill: Described;
  command: Described;
  agent: Described & {
    model?: string;
    /** Tools by Copilot's own names, added to `tools`. */
    tools?: readonly string[];
  };
}
