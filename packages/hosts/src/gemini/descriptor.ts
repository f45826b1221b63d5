import type { HostDescriptor } from "@hostpack/core";

/**
 * The `gemini:` block of each kind of definition.
 * @example defineAgent({ description, body, gemini: { model: "gemini-2.5-pro", maxTurns: 20 } })
 */
export interface GeminiBlocks {
  agent: {
    model?: string;
    /** Tools by Gemini CLI's own names, added to `tools`. */
    tools?: readonly string[];
    temperature?: number;
    maxTurns?: number;
    timeoutMinutes?: number;
  };
}

declare module "@hostpack/core" {
  interface HostRegistry {
    gemini: { box: "gemini"; blocks: GeminiBlocks };
  }
}

/**
 * Gemini CLI, for the config's `boxes`.
 * @example export default definePlugin({ name: "kit", description: "A kit.", boxes: ["claude", gemini] });
 */
export const gemini: HostDescriptor<"gemini"> = { name: "gemini" };
