import type { HostDescriptor } from "@hostpack/core";

declare module "@hostpack/core" {
  interface HostRegistry {
    pi: { box: "pi"; blocks: Record<never, never> };
  }
}

/**
 * Builds a package for Pi.
 * @example export default definePlugin({ name: "kit", description: "Helps.", boxes: ["claude", pi] });
 */
export const pi: HostDescriptor<"pi"> = { name: "pi" };
