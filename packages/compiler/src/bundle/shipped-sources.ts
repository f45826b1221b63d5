import { fileURLToPath } from "node:url";
import { HOST_NAMES } from "@hostpack/core";
import { type BuildOptions, build } from "esbuild";

/** Our own code that runs outside the CLI's process: each is an entry in `entries/`, or a hook runner for one host. */
export const SHIPPED_NAMES = [
  ...HOST_NAMES.map((host) => `hook-${host}` as const),
  "server",
  "resident",
  "script",
  "bin-launcher",
  "evaluator",
  "authoring-in-box",
  "authoring-in-build",
] as const;

export type ShippedName = (typeof SHIPPED_NAMES)[number];

function entryOf(name: ShippedName): string {
  const host = /^hook-(.*)/.exec(name)?.[1];
  if (host)
    return `import { codec } from "@hostpack/hosts/${host}/codec"; import { start } from "./hook"; start(codec);`;
  return name.startsWith("authoring") ? `export * from "./${name}";` : `import "./${name}";`;
}

/** Bundles one of them from source. The published package holds the results, and never calls this. */
export async function bundleShipped(name: ShippedName): Promise<string> {
  // The authoring modules are bundled again with the author's code, which drops what is unused and minifies the rest.
  const form: BuildOptions = name.startsWith("authoring")
    ? { format: "esm", minifySyntax: true }
    : { format: "cjs", minify: true };
  const folder = fileURLToPath(new URL("../entries/", import.meta.url));
  const { outputFiles } = await build({
    ...form,
    stdin: { contents: entryOf(name), resolveDir: folder },
    absWorkingDir: folder,
    bundle: true,
    write: false,
    platform: "node",
    target: "node20",
    legalComments: "none",
    logLevel: "silent",
  });
  return outputFiles[0]?.text ?? "";
}
