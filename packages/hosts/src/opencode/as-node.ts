// OpenCode's program is Bun, and so can take the place of Node.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Environment } from "@hostpack/core";
import { BUN_CONFIG, RUNTIME_FOLDER } from "./layout";

/** Makes OpenCode's program run a script. */
export const AS_BUN = { BUN_BE_BUN: "1" };

const PROGRAM_VARIABLE = "HOSTPACK_OPENCODE_PROGRAM";
/** A script starts in the project, whose .env and bunfig.toml Bun would otherwise load. */
const FLAGS = ["--no-env-file", "--no-install"];

export function bunFlags(root: string): string[] {
  return [...FLAGS, `--config=${join(root, BUN_CONFIG)}`];
}

/** In Bun 1.4.4 `runMain` has no default, on which a bin's launcher counts. */
const PRELOAD = `const modules = require("node:module");
const { runMain } = modules;
modules.runMain = (file) => runMain(file ?? (Bun.main = process.argv[1]));
`;

/** For `RUNTIME_FOLDER`, by name: a `node` for the command lines that name one. */
export function nodeStandIns(): Record<string, string> {
  const flags = FLAGS.join(" ");
  return {
    node: `#!/bin/sh\nBUN_BE_BUN=1 exec "$${PROGRAM_VARIABLE}" ${flags} "--config=\${0%/*}/bunfig.toml" "--preload=\${0%/*}/preload.cjs" "$@"\n`,
    "node.cmd": `@setlocal\r\n@set BUN_BE_BUN=1\r\n@"%${PROGRAM_VARIABLE}%" ${flags} "--config=%~dp0bunfig.toml" "--preload=%~dp0preload.cjs" %*\r\n`,
    "preload.cjs": PRELOAD,
  };
}

/** The variables to add to `environment` so that it has a `node`. There are none if it has one, or the box needs none. */
export function withNode(root: string, program: string, environment: Environment): Record<string, string> {
  // Windows spells it `Path`.
  const key = Object.keys(environment).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  const folders = (environment[key] ?? "").split(delimiter).filter(Boolean);
  const hasNode = (folder: string): boolean => ["node", "node.exe"].some((name) => existsSync(join(folder, name)));
  const own = join(root, RUNTIME_FOLDER);
  if (folders.some(hasNode) || !hasNode(own)) return {};
  return { [key]: [...folders, own].join(delimiter), [PROGRAM_VARIABLE]: program };
}
