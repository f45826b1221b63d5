import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { Environment, HookContext, Payload, ScriptJob } from "@hostpack/core";
import type { Ended } from "@hostpack/host-kit/testing";
import { withOwnVariables } from "../variables";

export interface Stage {
  job: ScriptJob;
  context: HookContext;
  /** For this event's files. */
  folder: string;
}

/** Scripts that serve several hosts pick their output's format by such variables, and must pick Claude Code's. */
function environmentOf({ context, folder }: Stage, payload: Payload): Environment {
  const host = context.host.toUpperCase();
  const revealsHost = new RegExp(`^((${host}_)?PLUGIN_(ROOT|DATA)|${host}_(CLI|PROJECT_DIR))$`);
  const forShell = (file: string): string => file.replaceAll(path.sep, "/");
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !revealsHost.test(name))),
    CLAUDE_PLUGIN_ROOT: forShell(context.pluginRoot),
    CLAUDE_PLUGIN_DATA: forShell(context.dataDir),
    CLAUDE_PROJECT_DIR: forShell(context.projectDir),
    CLAUDE_CODE_SESSION_ID: String(payload.session_id),
    CLAUDE_ENV_FILE: payload.hook_event_name === "SessionStart" ? path.join(folder, "env") : undefined,
    CLAUDECODE: "1",
  };
}

/** Its input and output are files, so that a process which it leaves behind cannot keep the host waiting. */
export async function runScript(stage: Stage, payload: Payload): Promise<Ended> {
  const { job, context, folder } = stage;
  const [input = "", stdout = "", stderr = ""] = ["in", "out", "err"].map((name) => path.join(folder, name));
  for (const file of [stdout, stderr]) fs.rmSync(file, { force: true });
  fs.writeFileSync(input, `${JSON.stringify(payload)}\n`);
  const stdio = [fs.openSync(input, "r"), fs.openSync(stdout, "a"), fs.openSync(stderr, "a")];
  const env = environmentOf(stage, payload);
  // On Windows Claude Code uses Git Bash.
  const shell = job.options.shell ?? (process.platform === "win32" ? "bash" : "/bin/sh");
  const cwd = fs.existsSync(String(payload.cwd)) ? String(payload.cwd) : context.projectDir;
  const child = spawn(String(shell), ["-c", withOwnVariables(job.command)], { cwd, env, stdio, windowsHide: true });
  for (const file of stdio) fs.closeSync(file);
  const code = await new Promise<number | null>((resolve, reject) => child.on("exit", resolve).on("error", reject));
  if (env.CLAUDE_ENV_FILE && fs.existsSync(env.CLAUDE_ENV_FILE))
    context.log("The script wrote to CLAUDE_ENV_FILE, which has no effect in this host.");
  return {
    exitCode: code ?? 1,
    stdout: fs.readFileSync(stdout, "utf8"),
    stderr: fs.readFileSync(stderr, "utf8"),
    timedOut: false,
  };
}
