import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { SHIPPED_ADAPTERS } from "@hostpack/hosts";
import { type BuildOptions, build } from "esbuild";
import { type FeatureUse, unusedFeatures } from "./features";
import { type RuntimeExport, runtimeEntry } from "./runtime-entry";
import { bundleHttp, HTTP_NAMES } from "./shipped-http";
import { bundleShell, SHELL_NAMES } from "./shipped-shell";

const ENTRIES = [
  "hook",
  "hook-extras",
  "hook-runner",
  "generated-hook",
  "background",
  "server",
  "server-on-streams",
  "server-questions",
  "server-resources",
  "resident",
  "script",
  "bin-launcher",
  "evaluator",
  "authoring-in-box",
  "authoring-in-build",
  "host-in-box",
] as const;

export type ShippedName =
  (typeof ENTRIES | typeof HTTP_NAMES | typeof SHELL_NAMES)[number] | `${RuntimeExport}-of-${string}`;

/** Our own code that runs outside the CLI's process: the entries in `entries/`, and each built-in host's runtime. */
export const SHIPPED_NAMES: readonly ShippedName[] = [
  ...ENTRIES,
  ...HTTP_NAMES,
  ...SHELL_NAMES,
  ...SHIPPED_ADAPTERS.flatMap(({ name, facts }) =>
    (["server", ...(facts.fieldReaders ?? [])] as const).map((wanted) => `${wanted}-of-${name}` as const),
  ),
  ...SHIPPED_ADAPTERS.filter(({ box }) => box.emit.hook).map(({ name }) => `codec-of-${name}` as const),
  ...SHIPPED_ADAPTERS.filter(({ facts }) => facts.planScript).map(({ name }) => `bridge-of-${name}` as const),
  ...SHIPPED_ADAPTERS.filter(({ entry }) => entry).map(({ name }) => `entry-of-${name}` as const),
];

/** The launcher has no static import or export, so it is CommonJS too, and needs none of the helpers for that. */
const AS_MODULE = /^(entry-of-|bin-launcher$)/;
const LIBRARY = /-in-(box|build)$/;

function entryOf(name: ShippedName): string {
  const [wanted, host] = name.split("-of-");
  const adapter = SHIPPED_ADAPTERS.find((each) => each.name === host);
  if (!adapter) return LIBRARY.test(name) ? `export * from "./${name}";` : `import "./${name}";`;
  const hostsIndex = createRequire(import.meta.url).resolve("@hostpack/hosts");
  return runtimeEntry(path.join(hostsIndex, "..", adapter.name), adapter, wanted as RuntimeExport);
}

/** Bundles one of them from source. The published package holds the results, and never calls this. */
export async function bundleShipped(name: ShippedName, use: FeatureUse = {}): Promise<string> {
  const http = HTTP_NAMES.find((each) => each === name);
  if (http) return bundleHttp(http);
  const shell = SHELL_NAMES.find((each) => each === name);
  if (shell) return bundleShell(shell);
  // A library is bundled again with the code that imports it, which drops what is unused and minifies the rest.
  const form: BuildOptions = LIBRARY.test(name)
    ? { format: "esm", minifySyntax: true }
    : { format: AS_MODULE.test(name) ? "esm" : "cjs", minify: true };
  const folder = fileURLToPath(new URL("../entries/", import.meta.url));
  const { outputFiles } = await build({
    ...form,
    stdin: { contents: entryOf(name), resolveDir: folder },
    absWorkingDir: folder,
    dropLabels: unusedFeatures(name, use),
    bundle: true,
    write: false,
    platform: "node",
    target: "node20",
    legalComments: "none",
    logLevel: "silent",
  });
  return outputFiles[0]?.text ?? "";
}
