import { type Diagnostic, error, OLDEST_NODE } from "@hostpack/core";
import { findProgram, searchFolders } from "@hostpack/programs";
import { DEFAULT_TIMEOUT_SECONDS } from "./local-host";
import { ProgramFailure, runProgram } from "./run-program";

const FIX = `Put Node ${OLDEST_NODE} or later first on the PATH that the host is started with, and restart the host.`;

export interface NodeReport {
  program?: string;
  version?: string;
  diagnostics: Diagnostic[];
}

/** Judges the `node` that a host started from this shell would run, which need not be the one that runs hostpack. */
export async function checkNode(timeoutSeconds: number = DEFAULT_TIMEOUT_SECONDS): Promise<NodeReport> {
  // A package manager adds these for its scripts alone.
  const folders = searchFolders().filter((folder) => !/node_modules[\\/]\.bin$/.test(folder));
  const program = findProgram("node", folders);
  const effect = "tools and bins cannot start, and hooks only if they find a Node elsewhere";
  if (!program) return { diagnostics: [error("node-missing", `There is no node on PATH, so ${effect}.`, FIX)] };
  try {
    const printed = await runProgram({ program, args: ["--version"], timeoutSeconds });
    const version = /^v(\d+\.\d+\.\d+)/m.exec(printed)?.[1];
    if (!version) throw new ProgramFailure("gave no version", printed);
    if (Number.parseInt(version, 10) >= OLDEST_NODE) return { program, version, diagnostics: [] };
    const message = `The node on PATH, ${program}, is ${version}. Hooks, tools and bins need ${OLDEST_NODE} or later.`;
    return { program, version, diagnostics: [error("node-old", message, FIX)] };
  } catch (thrown) {
    if (!(thrown instanceof ProgramFailure)) throw thrown;
    return { program, diagnostics: [error("node-missing", `The node on PATH, ${program}, ${thrown.message}`, FIX)] };
  }
}
