import path from "node:path";
import { DiagnosticError, error } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import type { BuildFailure, Plugin } from "esbuild";
import { toPosix } from "../source/paths";
import { bundleWithEsbuild } from "./esbuild";
import type { FeatureUse } from "./features";
import { type LicensedPackage, packagesOf } from "./packages";
import { type RuntimeExport, runtimeEntry } from "./runtime-entry";
import { shipped } from "./shipped";

export interface HostRuntime {
  code: string;
  packages: LicensedPackage[];
}

/** Inside a box, `hostpack/host` is only the helpers for codecs and entries, and this CLI's own copy of them. */
const hostKitInBox: Plugin = {
  name: "host-kit",
  setup(build): void {
    build.onResolve({ filter: /^hostpack\/host$/ }, ({ path: name }) => ({ path: name, namespace: "host-kit" }));
    build.onLoad({ filter: /^/, namespace: "host-kit" }, async () => ({ contents: await shipped("host-in-box") }));
  },
};

async function bundleRuntime(host: Host, folder: string, wanted: RuntimeExport): Promise<HostRuntime> {
  try {
    const { outputFiles, metafile } = await bundleWithEsbuild({
      stdin: { contents: runtimeEntry(folder, host.adapter, wanted), resolveDir: folder },
      absWorkingDir: folder,
      tsconfigRaw: {},
      plugins: [hostKitInBox],
      bundle: true,
      write: false,
      metafile: true,
      minify: true,
      format: wanted === "entry" ? "esm" : "cjs",
      platform: "node",
      target: "node20",
      legalComments: "none",
      logLevel: "silent",
    });
    const inputs = Object.keys(metafile.inputs).filter((input) => !/^(<|host-kit:)/.test(input));
    return {
      code: outputFiles[0]?.text ?? "",
      packages: packagesOf(
        folder,
        inputs.map((input) => toPosix(path.resolve(folder, input))),
      ),
    };
  } catch (thrown) {
    const [fault] = (thrown as BuildFailure).errors ?? [];
    if (!fault) throw thrown;
    const message = `The runtime of the adapter for ${host.name} cannot be bundled: ${fault.text}.`;
    throw new DiagnosticError(
      error("adapter-invalid", message, "Tell the adapter's author, or take the host out of boxes."),
    );
  }
}

const bundled = new WeakMap<Host, Partial<Record<RuntimeExport, Promise<HostRuntime>>>>();

/** One export of a host's runtime module, or its entry, as code for a box. The built-in hosts' are bundled in advance. */
export async function hostRuntime(host: Host, wanted: RuntimeExport, use?: FeatureUse): Promise<HostRuntime> {
  if (!host.module) return { code: await shipped(`${wanted}-of-${host.name}`, use), packages: [] };
  const known = bundled.get(host) ?? {};
  bundled.set(host, known);
  known[wanted] ??= bundleRuntime(host, path.dirname(host.module), wanted);
  return known[wanted];
}
