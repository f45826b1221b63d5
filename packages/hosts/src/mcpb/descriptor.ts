import type { HostDescriptor } from "@hostpack/core";

declare module "@hostpack/core" {
  interface HostRegistry {
    mcpb: { box: "mcpb"; blocks: Record<never, never> };
  }
}

/**
 * Builds the plugin's tools, resources and settings as an MCP Bundle, for Claude Desktop.
 * @example export default definePlugin({ name: "kit", description: "A kit.", boxes: ["claude", mcpb] });
 */
export const mcpb: HostDescriptor<"mcpb"> = { name: "mcpb" };
