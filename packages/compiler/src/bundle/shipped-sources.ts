import { fileURLToPath } from "node:url";
import { HOOK_CODECS } from "@hostpack/hosts/codecs";
import { type BuildOptions, build } from "esbuild";
import { HOOK_RUNNERS, type HookRunnerName } from "./hook-runners";
import { bundleHttp, HTTP_NAMES } from "./shipped-http";

/** Our own code that runs outside the CLI's process: each is an entry in `entries/`, or a hook runner for one host. */
export const SHIPPED_NAMES = [
  ...(Object.keys(HOOK_RUNNERS) as HookRunnerName[]),
  "server",
  "resident",
  "script",
  "bin-launcher",
  "evaluator",
  "authoring-in-box",
  "authoring-in-build",
  ...HTTP_NAMES,
] as const;

export type ShippedName = (typeof SHIPPED_NAMES)[number];

function entryOf(name: ShippedName): string {
  const host = HOOK_RUNNERS[name as HookRunnerName]?.host;
  if (host)
    return `import { codec } from "@hostpack/hosts/${host}/codec"; import { start } from "./hook"; start(codec);`;
  return name.startsWith("authoring") ? `export * from "./${name}";` : `import "./${name}";`;
}

function labelsToDrop(name: ShippedName): string[] {
  const runner = HOOK_RUNNERS[name as HookRunnerName];
  if (!runner) return [];
  return [...runner.without, ...(HOOK_CODECS[runner.host].timeoutFailsOpen ? [] : ["WATCHDOG"])];
}

/** Bundles one of them from source. The published package holds the results, and never calls this. */
export async function bundleShipped(name: ShippedName): Promise<string> {
  const http = HTTP_NAMES.find((each) => each === name);
  if (http) return bundleHttp(http);
  // The authoring modules are bundled again with the author's code, which drops what is unused and minifies the rest.
  const form: BuildOptions = name.startsWith("authoring")
    ? { format: "esm", minifySyntax: true }
    : { format: "cjs", minify: true };
  const folder = fileURLToPath(new URL("../entries/", import.meta.url));
  const { outputFiles } = await build({
    ...form,
    stdin: { contents: entryOf(name), resolveDir: folder },
    absWorkingDir: folder,
    dropLabels: labelsToDrop(name),
    bundle: true,
    write: false,
    platform: "node",
    target: "node20",
    legalComments: "none",
    logLevel: "silent",
  });
  return outputFiles[0]?.text ?? "";
}
