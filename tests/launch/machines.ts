import fs from "node:fs";
import path from "node:path";
import { part, REPOSITORY, tempFolder } from "../support/project";

/** A program that `.ci/install-extras` installs. */
const extra = (file: string) => path.join(REPOSITORY, "test-hosts/extras", file);

export const PWSH = extra("shells/bin/pwsh");
export const ZSH = extra("shells/bin/zsh");
export const NODE_18 = extra("node-18/bin/node");
export const NODE_EXE = extra("node-windows/node.exe");
export const OLD_CLAUDE = extra(`claude/node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`);

export const NEEDS_NODE = /The plugin kit needs Node 20 or later.*https:\/\/nodejs\.org.*switch the plugin off/;

/** It imports `node:fs`, with which a denial goes by exit 2 in every host. */
export const GUARDED = {
  "hooks/guard.ts": part(
    "Hook",
    `event: "PreToolUse", tools: ["shell"], onError: "deny", run: ({ tool }) => {
      if (tool.command.includes("crash")) process.kill(process.pid, "SIGKILL");
      return tool.command.includes("forbidden") && fs.existsSync(".") ? { deny: "NOT-THAT é" } : undefined;
    }`,
    'import fs from "node:fs";',
  ),
  "hooks/hello.ts": part("Hook", 'event: "SessionStart", run: () => ({ context: "HELLO-THERE" })'),
};

function systemProgram(name: string): string {
  return fs.existsSync(`/bin/${name}`) ? `/bin/${name}` : `/usr/bin/${name}`;
}

export function link(program: string, at: string): void {
  fs.mkdirSync(path.dirname(at), { recursive: true });
  fs.symlinkSync(program, at);
}

/** The variables of a machine whose PATH has a few tools and these programs, and no Node unless they do. */
export function machine(programs: Record<string, string> = {}) {
  const bin = tempFolder();
  for (const name of ["sh", "bash", "env", "git", "touch", "dirname", "readlink"])
    link(systemProgram(name), path.join(bin, name));
  for (const [name, program] of Object.entries(programs)) link(program, path.join(bin, name));
  // With a prefix of its own, the launcher passes over this machine's /usr/local.
  return {
    PATH: bin,
    HOMEBREW_PREFIX: tempFolder(),
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    POWERSHELL_TELEMETRY_OPTOUT: "1",
  };
}
