import { createRequire } from "node:module";
import type { BuildOptions, BuildResult, SameShape } from "esbuild";

/** Required on first use. Importing it would make Node scan the whole CommonJS file for its exports. */
export function esbuild(): typeof import("esbuild") {
  return createRequire(import.meta.url)("esbuild");
}

/**
 * esbuild's process starts with the first build, and takes its environment from ours. Letting its collector run less
 * often saves a tenth of a cold build. No other program that we start gets the variable.
 */
export function bundleWithEsbuild<Options extends BuildOptions>(
  options: SameShape<BuildOptions, Options>,
): Promise<BuildResult<Options>> {
  const isUsersOwn = "GOGC" in process.env;
  if (!isUsersOwn) process.env.GOGC = "400";
  try {
    return esbuild().build<Options>(options);
  } finally {
    if (!isUsersOwn) delete process.env.GOGC;
  }
}
