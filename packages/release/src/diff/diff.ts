import path from "node:path";
import { planBuild, withProgress } from "@hostpack/compiler";
import { type Diagnostic, hasErrors } from "@hostpack/core";
import { toDiagnostics } from "../failure";
import { Repository } from "../git/repository";
import { openCheckout, Published } from "../marketplace";
import { takeSnapshot } from "../record/snapshot";
import { selectPlugins } from "../select";
import { writeChangeset } from "./changeset";
import { comparePlugin, type PluginDiff } from "./compare";

export interface DiffOptions {
  dir?: string;
  plugin?: string | readonly string[];
  /** Compare with the release in this checkout, and not with the one in the source's own repository. */
  to?: string;
  /** Write a changeset for each plugin whose version has not moved far enough. */
  changeset?: boolean;
}

export interface DiffResult {
  /** False when the source does not build or a record cannot be read. Changes alone leave it true. */
  ok: boolean;
  /** `changeset` is the file that was written. */
  plugins: (PluginDiff & { changeset?: string })[];
  diagnostics: Diagnostic[];
}

/** Compares the build with the last release. `hostpack` is the running version. */
export async function diff(options: DiffOptions, hostpack: string): Promise<DiffResult> {
  const plugins: DiffResult["plugins"] = [];
  try {
    const plan = selectPlugins(await planBuild({ dir: options.dir }), options.plugin);
    if (hasErrors(plan.diagnostics)) return { ok: false, plugins, diagnostics: plan.diagnostics };
    const repository = options.to ? await openCheckout(options.to) : await Repository.find(plan.dir);
    const published = repository && (await Published.read(repository));
    for (const planned of withProgress("Comparing plugins", plan.plugins)) {
      const record = await published?.record(planned.plugin.name);
      const found = comparePlugin(record, await takeSnapshot(plan, planned, hostpack), planned);
      const changeset = options.changeset
        ? writeChangeset(found, path.join(plan.dir, planned.folder), plan.dir)
        : undefined;
      plugins.push({ ...found, changeset });
    }
    return { ok: true, plugins, diagnostics: [] };
  } catch (thrown) {
    return { ok: false, plugins, diagnostics: toDiagnostics(thrown) };
  }
}
