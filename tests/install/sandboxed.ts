import fs from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import type { HostName } from "../../packages/core/src";
import { findProgram } from "../../packages/programs/src";
import { createHostSandbox } from "../../packages/testing/src/host/sandbox";
import { hostpack, tempFolder } from "../support/project";

/** A folder for PATH with nothing but these programs, so that no host of this machine's own can be found. */
export function programFolder(links: Record<string, string | undefined>, scripts: Record<string, string> = {}) {
  const folder = tempFolder();
  for (const [name, target] of Object.entries(links)) if (target) fs.symlinkSync(target, path.join(folder, name));
  for (const [name, body] of Object.entries(scripts))
    fs.writeFileSync(path.join(folder, name), `#!${process.execPath}\n${body}`, { mode: 0o755 });
  return folder;
}

export function systemTools() {
  return programFolder(
    Object.fromEntries(["sh", "bash", "cat", "git", "env"].map((name) => [name, findProgram(name)])),
  );
}

/** A throwaway home, and the command line run in it. */
export async function sandboxed(host: HostName) {
  const sandbox = await createHostSandbox(host);
  onTestFinished(() => sandbox.dispose());
  const PATH = [programFolder({ node: process.execPath, [host]: sandbox.binary }), systemTools()].join(path.delimiter);
  const env = { ...sandbox.env, PATH, [`HOSTPACK_${host.toUpperCase()}_BIN`]: "" };
  const text = (dir: string, args: string[], more = {}) => hostpack(args, { cwd: dir, env: { ...env, ...more } });
  async function json(dir: string, args: string[], more = {}) {
    const { code, stdout, stderr } = await text(dir, [...args, "--json"], more);
    if (stderr) throw new Error(stderr);
    const result = JSON.parse(stdout);
    const all = [result, ...(result.hosts ?? [])].flatMap(({ diagnostics }) => diagnostics);
    const findings = all.map(({ severity, code }) => `${severity} ${code}`);
    return { code, ...result, host: result.hosts?.[0], findings, said: all.map(({ message }) => message).join("\n") };
  }
  return { sandbox, env, text, json };
}
