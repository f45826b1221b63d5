import type { ScriptJob } from "@hostpack/core";
import type { Program } from "../bundle/bundle-programs";
import { ownProgram } from "../bundle/generated-hook";

export function bridgeFile({ speaks }: ScriptJob): string {
  return `lib/hostpack/${speaks}-bridge.cjs`;
}

/** Stands in for an author's program in a hook that runs a script through a bridge. The box has one copy of that. */
export function scriptProgram(job: ScriptJob): Program {
  const bridge = `require(context.pluginRoot+${JSON.stringify(`/${bridgeFile(job)}`)})`;
  const code = `__exports.default={run:(event,context)=>${bridge}(event,context,${JSON.stringify(job)})};`;
  return { ...ownProgram(code), startsProcesses: true };
}
