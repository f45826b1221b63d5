import type { Hook, ScriptJob } from "@hostpack/core";
import type { Program } from "./bundle-programs";
import { shipped } from "./shipped";

export function bridgeFile({ speaks }: ScriptJob): string {
  return `lib/hostpack/${speaks}-bridge.cjs`;
}

/** What stands in for an author's program in a hook that the build has added, or that runs a script through a bridge. */
export async function generatedProgram({ generated, script }: Hook): Promise<Program | undefined> {
  if (generated) return ownProgram(`var __job=${JSON.stringify(generated)};${await shipped("generated-hook")}`, false);
  if (!script) return undefined;
  const bridge = `require(context.pluginRoot+${JSON.stringify(`/${bridgeFile(script)}`)})`;
  return ownProgram(
    `__exports.default={run:(event,context)=>${bridge}(event,context,${JSON.stringify(script)})};`,
    true,
  );
}

function ownProgram(code: string, startsProcesses: boolean): Program {
  return {
    code,
    format: "cjs",
    lines: [],
    references: [],
    packages: [],
    sources: [],
    isRecord: false,
    parsesShell: false,
    startsProcesses,
    reachesFiles: false,
    filesBeside: [],
  };
}
