import type { HostDescriptor } from "@hostpack/core";

/**
 * The `cursor:` block of each kind of definition.
 * @example defineAgent({ description, body, cursor: { model: "fast", readonly: true } })
 */
export interface CursorBlocks {
  agent: {
    model?: string;
    /** Keeps the agent from changing anything. Default: true when its `tools` can only read. */
    readonly?: boolean;
    /** Runs the agent in the background. */
    background?: boolean;
  };
}

declare module "@hostpack/core" {
  interface HostRegistry {
    cursor: { box: "cursor"; blocks: CursorBlocks };
  }
}

/**
 * Cursor, for the config's `boxes`.
 * @example export default definePlugin({ name: "kit", description: "A kit.", boxes: ["claude", cursor] });
 */
export const cursor: HostDescriptor<"cursor"> = { name: "cursor" };
