import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { findNode22, NEEDS_NODE_22, writeLauncher } from "./launcher";

const FOLDER = fileURLToPath(new URL("../../test-hosts", import.meta.url));
const MODULES = join(FOLDER, "node_modules");
const EXE = process.platform === "win32" ? ".exe" : "";

const PLATFORM = `${process.platform}-${process.arch}`;
const OPENCODE_PLATFORM = PLATFORM.replace("win32", "windows");

interface PinnedHost {
  /** As in `HOSTPACK_<ID>_BIN`. */
  id: string;
  /** Its npm package. */
  name: string;
  /** Where node_modules holds its program. */
  binary: string;
  /** The Node to start it on, if the program is a script. */
  node?: () => string | undefined;
}

const HOSTS: PinnedHost[] = [
  { id: "claude", name: "@anthropic-ai/claude-code", binary: `@anthropic-ai/claude-code-${PLATFORM}/claude${EXE}` },
  { id: "codex", name: "@openai/codex", binary: `@openai/codex-${PLATFORM}/vendor/*/bin/codex${EXE}` },
  { id: "copilot", name: "@github/copilot", binary: `@github/copilot-${PLATFORM}/copilot${EXE}` },
  { id: "opencode", name: "opencode-ai", binary: `opencode-${OPENCODE_PLATFORM}/bin/opencode${EXE}` },
  { id: "opencode2", name: "@opencode/cli", binary: `@opencode/cli-${OPENCODE_PLATFORM}/bin/opencode${EXE}` },
  {
    id: "gemini",
    name: "@google/gemini-cli",
    binary: "@google/gemini-cli/bundle/gemini.js",
    node: () => process.execPath,
  },
  {
    id: "pi",
    name: "@earendil-works/pi-coding-agent",
    binary: "@earendil-works/pi-coding-agent/dist/bundle/cli.js",
    node: findNode22,
  },
];

function readPackage(folder: string): { version?: string; dependencies?: Record<string, string> } {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

function children(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function findBinary({ binary }: PinnedHost): string | undefined {
  let paths = [MODULES];
  for (const segment of binary.split("/")) {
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
    console.log("Installing the pinned hosts into test-hosts/ (about 2 GB, once).");
    // Not `npm ci`, which fails when the lockfile lacks an optional package for some other platform.
    const { status } = spawnSync("npm install --no-save --ignore-scripts --no-audit --no-fund", {
      cwd: FOLDER,
      shell: true,
      stdio: "inherit",
    });
    if (status !== 0) throw new Error("`npm install` failed in test-hosts/. The host tests need the hosts.");
  }
  for (const host of HOSTS) {
    const binary = findBinary(host);
    if (!binary) throw new Error(`${host.name} has no binary for ${PLATFORM} in test-hosts/.`);
    const variable = `HOSTPACK_${host.id.toUpperCase()}_BIN`;
    if (process.env[variable]) continue;
    const node = host.node?.();
    if (node) process.env[variable] = writeLauncher(join(MODULES, ".launchers", host.id), node, binary);
    else if (host.node) console.warn(`The tests of ${host.name} will fail: it ${NEEDS_NODE_22}`);
    else process.env[variable] = binary;
  }
}
