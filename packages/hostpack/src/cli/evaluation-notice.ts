import { findConfig } from "@hostpack/compiler";
import { printable, styled } from "./output";

/** `check` and `inspect` are used on other people's plugins, so they say before they run a folder's code. */
export function announceEvaluation(dirs: readonly string[]): void {
  for (const dir of dirs) {
    const config = findConfig(dir);
    const notice = `Running ${config} and the plugin's modules in ${dir === "." ? "this folder" : printable(dir)}. With --read-only no code runs.`;
    if (config) console.error(styled("dim", notice, process.stderr));
  }
}
