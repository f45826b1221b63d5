import type { GeneratedJob } from "@hostpack/core";
import type { Program } from "./bundle-programs";
import { shipped } from "./shipped";

/** What stands in for an author's program in a hook that the build has added. */
export async function generatedProgram(job: GeneratedJob): Promise<Program> {
  return {
    code: `var __job=${JSON.stringify(job)};${await shipped("generated-hook")}`,
    format: "cjs",
    lines: [],
    references: [],
    packages: [],
    sources: [],
    isRecord: false,
    parsesShell: false,
    startsProcesses: false,
    reachesFiles: false,
    filesBeside: [],
  };
}
