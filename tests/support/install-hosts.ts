import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDER = fileURLToPath(new URL("../../test-hosts", import.meta.url));
const MODULES = join(FOLDER, "node_modules");
const EXE = process.platform === "win32" ? ".exe" : "";

/** Each host's npm package, and where its platform package keeps the native binary. */
const HOSTS = [
  { variable: "HOSTPACK_CLAUDE_BIN", name: "@anthropic-ai/claude-code", binary: "claude" },
  { variable: "HOSTPACK_CODEX_BIN", name: "@openai/codex", binary: "vendor/*/bin/codex" },
  { variable: "HOSTPACK_COPILOT_BIN", name: "@github/copilot", binary: "copilot" },
];

function readPackage(folder: string): { version?: string; dependencies?: Record<string, string> } {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

function children(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function findBinary({ name, binary }: (typeof HOSTS)[number]): string | undefined {
  let paths = [join(MODULES, `${name}-${process.platform}-${process.arch}`)];
  for (const segment of `${binary}${EXE}`.split("/")) {
    paths = paths.flatMap((path) => (segment === "*" ? children(path) : [join(path, segment)]));
  }
  return paths.find((path) => existsSync(path));
}

function isCurrent(): boolean {
  const pinned = readPackage(FOLDER).dependencies ?? {};
  return HOSTS.every((host) => readPackage(join(MODULES, host.name)).version === pinned[host.name] && findBinary(host));
}

/** Vitest's global setup for `*.host.test.ts`. Test workers inherit the variables that it sets. */
export default function installHosts(): void {
  if (!isCurrent()) {
    console.log("Installing the pinned hosts into test-hosts/ (about 1 GB, once).");
    // `npm ci` unlinks the old tree first, so a hard-linked copy of it elsewhere stays whole.
    const { status } = spawnSync("npm ci --ignore-scripts --no-audit --no-fund", {
      cwd: FOLDER,
      shell: true,
      stdio: "inherit",
    });
    if (status !== 0) throw new Error("`npm ci` failed in test-hosts/. The host tests cannot run without the hosts.");
  }
  for (const host of HOSTS) {
    const binary = findBinary(host);
    if (!binary) throw new Error(`${host.name} has no binary for ${process.platform}-${process.arch} in test-hosts/.`);
    process.env[host.variable] ||= binary;
  }
}
