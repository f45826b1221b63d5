import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HookContext } from "hostpack";

const KEEP_MILLISECONDS = 7 * 24 * 3600 * 1000;

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Covers the files that git does not ignore, whichever tool changed them. Outside git there is none. */
function fingerprint(cwd: string): string | undefined {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { status, stdout } = spawnSync("git", args, { cwd, encoding: "utf8", maxBuffer: 256 * 1024 * 1024 });
  if (status !== 0) return undefined;
  const stamps = [...new Set(stdout.split("\0"))]
    .filter(Boolean)
    .sort()
    .map((file) => {
      const stats = lstatSync(join(cwd, file), { throwIfNoEntry: false });
      return [file, stats?.size, stats?.mtimeMs];
    });
  return digest(JSON.stringify(stamps));
}

function recordOf(sessionId: string, { dataDir }: HookContext): string {
  return join(dataDir, "turns", digest(sessionId));
}

export function rememberFiles(sessionId: string, context: HookContext): void {
  const record = recordOf(sessionId, context);
  const folder = dirname(record);
  mkdirSync(folder, { recursive: true });
  writeFileSync(record, fingerprint(context.projectDir) ?? "");
  for (const old of readdirSync(folder).map((name) => join(folder, name))) {
    const stats = lstatSync(old, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > KEEP_MILLISECONDS) rmSync(old, { force: true });
  }
}

/** Answers yes when it cannot tell. */
export function haveFilesChanged(sessionId: string, context: HookContext): boolean {
  const record = recordOf(sessionId, context);
  return !existsSync(record) || readFileSync(record, "utf8") !== fingerprint(context.projectDir);
}
