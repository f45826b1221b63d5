import type { ReleaseOptions, ReleaseResult } from "@hostpack/release";
import packageJson from "../package.json" with { type: "json" };

/**
 * Builds, checks and publishes a plugin or a marketplace through git. A refusal changes nothing and comes back as
 * diagnostics; it throws only on a bug.
 * @example
 * const { ok, plugins, diagnostics } = await release({ dir: "my-plugin", dryRun: true });
 */
export async function release(options: ReleaseOptions = {}): Promise<ReleaseResult> {
  return (await import("@hostpack/release")).release(options, packageJson.version);
}
