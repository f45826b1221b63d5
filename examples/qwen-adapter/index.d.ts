import type { HostDescriptor } from "hostpack/host";

/** What a definition takes under `qwen`. */
export interface QwenBlocks {
  agent: {
    /** `inherit`, `fast` or a model's id. */
    model?: string;
    /** More tools, under Qwen Code's own names. */
    tools?: string[];
  };
}

declare module "hostpack/host" {
  interface HostRegistry {
    qwen: { box: "qwen"; blocks: QwenBlocks };
  }
}

/**
 * Adds a box for Qwen Code to a plugin.
 * @example export default definePlugin({ name: "kit", description: "A kit.", boxes: ["claude", qwen] });
 */
export declare const qwen: HostDescriptor<"qwen">;
