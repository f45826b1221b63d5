import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { findNode22, NEEDS_NODE_22, writeLauncher } from "../support/launcher";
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

/** Installs the pinned Qwen Code if need be, and gives a program that starts it on Node 22. */
export function qwenProgram() {
  if (process.env.HOSTPACK_QWEN_BIN) return process.env.HOSTPACK_QWEN_BIN;
  const node = findNode22();
  if (!node) throw new Error(`Qwen Code ${NEEDS_NODE_22}`);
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
  return writeLauncher(path.join(tempFolder(), "qwen"), node, path.join(installed, "cli-entry.js"));
}
