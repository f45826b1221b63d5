import { createRequire } from "node:module";

/** Required on first use. Importing it would make Node scan the whole CommonJS file for its exports. */
export function esbuild(): typeof import("esbuild") {
  return createRequire(import.meta.url)("esbuild");
}
