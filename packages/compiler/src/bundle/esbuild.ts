import { createRequire } from "node:module";
import type { BuildOptions, BuildResult, SameShape } from "esbuild";

/** Required on first use. Importing it would make Node scan the whole CommonJS file for its exports. */
export function esbuild(): typeof import("esbuild") {
  return createRequire(import.meta.url)("esbuild");
}

/** A collector that runs less often saves a tenth of a cold build, and the limit bounds what that costs a large one. */
const COLLECTOR = { GOGC: "400", GOMEMLIMIT: "400MiB" };

/** esbuild's process starts with the first build, and takes its environment from ours. No other program gets these. */
export function bundleWithEsbuild<Options extends BuildOptions>(
  options: SameShape<BuildOptions, Options>,
): Promise<BuildResult<Options>> {
  const added = Object.entries(COLLECTOR).filter(([name]) => !(name in process.env));
  Object.assign(process.env, Object.fromEntries(added));
  try {
    return esbuild().build<Options>(options);
  } finally {
    for (const [name] of added) delete process.env[name];
  }
}
