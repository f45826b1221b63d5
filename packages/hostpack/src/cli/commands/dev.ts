import { DiagnosticError } from "@hostpack/core";
import { type DevBuild, dev } from "../../dev/dev";
import { printDevBuild } from "../../dev/report";
import { targetOptions } from "../../install/flags";
import type { Run } from "../command";

export const run: Run = async (invocation) => {
  const { flag } = invocation;
  const options = { ...targetOptions(invocation), install: flag("install") };
  // The build under way ends by itself, and leaves no temporary file. A second signal does not wait for it.
  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  process.once("SIGINT", stop).once("SIGTERM", stop).stdout.on("error", stop);
  let previous: DevBuild | undefined;
  try {
    for await (const build of dev(options, stopper.signal)) {
      if (flag("json")) console.log(JSON.stringify(build));
      else printDevBuild(build, previous);
      previous = build;
    }
  } catch (thrown) {
    // Ctrl-C reaches the bundler's process too.
    if (stopper.signal.aborted) return 0;
    if (!(thrown instanceof DiagnosticError && flag("json"))) throw thrown;
    console.log(JSON.stringify({ ok: false, diagnostics: thrown.diagnostics }));
    return 1;
  }
  return 0;
};
