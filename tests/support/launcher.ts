import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { findProgram } from "../../packages/programs/src";

/** Node 22 or later, which Pi and Qwen Code need. */
export function findNode22(): string | undefined {
  const extra = fileURLToPath(new URL("../../test-hosts/extras/node-22/bin/node", import.meta.url));
  const node = process.env.HOSTPACK_NODE22_BIN || (fs.existsSync(extra) ? extra : findProgram("node"));
  if (!node) return undefined;
  const version = execFileSync(node, ["--version"], { encoding: "utf8" });
  return Number.parseInt(version.slice(1), 10) >= 22 ? path.resolve(node) : undefined;
}

export const NEEDS_NODE_22 = "needs Node 22. Run .ci/install-extras, or put one on PATH or in HOSTPACK_NODE22_BIN.";

/** Writes a program that starts `script` on `node`, whatever PATH a test gives it. */
export function writeLauncher(program: string, node: string, script: string): string {
  const words = [node, script].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const draft = `${program}.${process.pid}`;
  fs.mkdirSync(path.dirname(program), { recursive: true });
  // Another run of the tests may be starting it just now.
  fs.writeFileSync(draft, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  fs.renameSync(draft, program);
  return program;
}
