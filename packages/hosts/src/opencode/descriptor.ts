import type { HostDescriptor } from "@hostpack/core";

/**
 * The `opencode:` block of each kind of definition.
 * @example defineAgent({ description, body, opencode: { model: "anthropic/claude-sonnet-5" } })
 */
export interface OpenCodeBlocks {
  agent: {
    /** As `provider/model`. */
    model?: string;
    /** Tools by OpenCode's own names, added to `tools`. A name may end in `*`. */
    tools?: readonly string[];
  };
}

declare module "@hostpack/core" {
  interface HostRegistry {
    opencode: { box: "opencode"; blocks: OpenCodeBlocks };
  }
}

/**
 * OpenCode, versions 1 and 2.
 * @example definePlugin({ name, description, boxes: ["claude", opencode] })
 */
export const opencode: HostDescriptor<"opencode"> = { name: "opencode" };
