import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { findProgram } from "../../packages/programs/src";
import { config, type Files, makeProject, REPOSITORY, tempFolder } from "../support/project";

export const ADAPTER = path.join(REPOSITORY, "examples/qwen-adapter");
const HOST_FOLDER = path.join(REPOSITORY, "test-hosts/qwen");
const PACKAGE = "@qwen-code/qwen-code";

export const qwenConfig = (options = "") =>
  `import { qwen } from "hostpack-qwen";\n${config(`boxes: [qwen], ${options}`)}`;

/** The plugin `kit`, with only the example adapter's box. */
export function qwenProject(files: Files) {
  const dir = makeProject({ "hostpack.config.ts": qwenConfig(), ...files });
  fs.symlinkSync(ADAPTER, path.join(dir, "node_modules/hostpack-qwen"), "junction");
  return dir;
}

function node22() {
  const extra = path.join(REPOSITORY, "test-hosts/extras/node-22/bin/node");
  const node = process.env.HOSTPACK_NODE22_BIN || (fs.existsSync(extra) ? extra : findProgram("node")) || "node";
  const version = execFileSync(node, ["--version"], { encoding: "utf8" }).trim();
  if (Number.parseInt(version.slice(1), 10) >= 22) return path.resolve(node);
  throw new Error(`Qwen Code needs Node 22, and ${node} is ${version}. Put one on PATH, or in HOSTPACK_NODE22_BIN.`);
}

/** Installs the pinned Qwen Code if need be, and gives a program that starts it on Node 22. */
export function qwenProgram() {
  if (process.env.HOSTPACK_QWEN_BIN) return process.env.HOSTPACK_QWEN_BIN;
  const node = node22();
  const read = (folder: string) => JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  const installed = path.join(HOST_FOLDER, "node_modules", PACKAGE);
  if (!fs.existsSync(installed) || read(installed).version !== read(HOST_FOLDER).dependencies[PACKAGE]) {
    // Two test files may get here at once, so each installs apart and the first to finish wins.
    const staging = fs.mkdtempSync(path.join(HOST_FOLDER, "installing-"));
    fs.rmSync(path.join(HOST_FOLDER, "node_modules"), { recursive: true, force: true });
    try {
      fs.copyFileSync(path.join(HOST_FOLDER, "package.json"), path.join(staging, "package.json"));
      // Without its optional dependencies it is one package, so the exact version needs no lockfile.
      execFileSync("npm", ["install", "--omit=optional", "--ignore-scripts", "--no-audit"], { cwd: staging });
      if (!fs.existsSync(installed))
        fs.renameSync(path.join(staging, "node_modules"), path.join(HOST_FOLDER, "node_modules"));
    } finally {
      fs.rmSync(staging, { recursive: true, force: true });
    }
  }
  const program = path.join(tempFolder(), "qwen");
  const words = [node, path.join(installed, "cli-entry.js")].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  fs.writeFileSync(program, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  return program;
}
