import path from "node:path";
import {
  type BoxFile,
  type BoxName,
  type CheckOptions,
  type Diagnostic,
  DiagnosticError,
  error,
  isScopedTo,
  type Marketplace,
  mergeDiagnostics,
  type Plugin,
  partsOf,
  warning,
} from "@hostpack/core";
import { hostsDeciding } from "@hostpack/host-kit";
import { writeJson } from "@hostpack/text";
import { DEFAULT_HOSTS, type HostSet } from "../hosts";
import type { LoadOptions } from "../load/evaluate-folder";
import type { LoadedPlugin } from "../load/load-plugin";
import { inFolder, loadWorkspace, type Workspace } from "../load/load-workspace";
import { withProgress } from "../progress";
import { ignoredFiles, ignoredInPlugin } from "../source/git-state";
import { textFile } from "./link";
import { type PlannedBox, planBox } from "./plan-box";
import type { PlannedRemote } from "./plan-remote";

export interface PlanOptions {
  /** The folder with `hostpack.config.ts`. Default: the current one. */
  dir?: string;
  /** Only these boxes. Default: those that each plugin's config names. */
  boxes?: readonly BoxName[];
}

export interface PlannedPlugin {
  plugin: Plugin;
  hosts: HostSet;
  /** Its source folder, relative to the plan's `dir`; empty for a plugin on its own. */
  folder: string;
  /** The real folders of the libraries that it uses. */
  libraries: string[];
  boxes: PlannedBox[];
  /** The author's code, before our runtime is joined to it. */
  code: Pick<Workspace["plugins"][number], "programs" | "toolsProgram">;
  /** Present with `server.url`, unless only some boxes were asked for. */
  remote?: PlannedRemote;
  /** The warnings that stop a release, whatever `check.ignore` says. */
  secrets: Diagnostic[];
}

/** Everything that a build would write, in memory. With an error among the diagnostics it is incomplete. */
export interface BuildPlan {
  dir: string;
  /** Every host that one of the plugins knows. */
  hosts: HostSet;
  /** True for a `defineMarketplace` root. */
  isMarketplace: boolean;
  marketplace: Marketplace;
  /** The root config's `check` options. */
  check: CheckOptions;
  plugins: PlannedPlugin[];
  /** The whole output, with paths relative to its folder. */
  files: BoxFile[];
  diagnostics: Diagnostic[];
}

export function withoutIgnored(diagnostics: readonly Diagnostic[], { ignore = [] }: CheckOptions): Diagnostic[] {
  return diagnostics.filter(({ severity, code }) => severity === "error" || !ignore.includes(code));
}

function partsInNoBox({ plugin, hosts }: LoadedPlugin): Diagnostic[] {
  const homeless = partsOf(plugin).filter((part) => {
    const served = plugin.boxes.flatMap((box) => hostsDeciding(hosts.box(box), part));
    return !served.some((host) => isScopedTo(host.name, part));
  });
  return homeless.map(({ kind, name, file }) =>
    warning(
      "part-in-no-box",
      `The ${kind} ${name} is in none of the plugin's boxes.`,
      "Add a host to its hosts option, or add its host's box to boxes in the config.",
      { file },
    ),
  );
}

async function planPlugin(
  loaded: Workspace["plugins"][number],
  only: PlanOptions["boxes"],
  diagnostics: Diagnostic[],
  alwaysRemote: boolean,
): Promise<PlannedPlugin> {
  const { plugin, hosts, folder, tree } = loaded;
  const boxes: PlannedBox[] = [];
  let remote: PlannedRemote | undefined;
  try {
    for (const box of plugin.boxes.filter((each) => only?.includes(each) ?? true))
      boxes.push(await planBox(loaded, hosts.box(box), diagnostics));
    if (alwaysRemote || (plugin.server.url && !only))
      remote = await (await import("./plan-remote")).planRemote(loaded, diagnostics, alwaysRemote);
  } catch (thrown) {
    if (!(thrown instanceof DiagnosticError)) throw thrown;
    diagnostics.push(...thrown.diagnostics);
  }
  const { gate } = tree;
  gate.review(
    [...boxes, ...(remote ? [remote] : [])].flatMap(({ files }) => files),
    plugin.configFile,
  );
  return {
    plugin,
    hosts,
    folder,
    libraries: loaded.libraries.map((library) => tree.absolute(library.folder)),
    boxes,
    code: loaded,
    secrets: inFolder(folder, gate.secrets),
    ...(remote && { remote }),
  };
}

/** Git is asked once about all the plugins, since starting it takes longer than packing one. */
async function planPlugins(
  all: Workspace["plugins"],
  only: PlanOptions["boxes"],
  diagnostics: Diagnostic[],
  alwaysRemote: boolean,
): Promise<PlannedPlugin[]> {
  const done: [loaded: Workspace["plugins"][number], own: Diagnostic[], planned: PlannedPlugin][] = [];
  for (const loaded of withProgress("Packing plugins", all)) {
    const own = [...loaded.diagnostics, ...partsInNoBox(loaded)];
    done.push([loaded, own, await planPlugin(loaded, only, own, alwaysRemote)]);
  }
  const ignored = ignoredFiles(
    all.flatMap(({ tree, plugin }) => [tree.absolute(plugin.configFile), ...tree.gate.sources()]),
  );
  return done.map(([{ tree, plugin, folder }, own, planned]) => {
    tree.gate.reportIgnored(ignoredInPlugin(ignored, tree.absolute(plugin.configFile)));
    const found = [...own, ...tree.diagnostics, ...tree.gate.diagnostics];
    diagnostics.push(...inFolder(folder, withoutIgnored(found, plugin.check)));
    return planned;
  });
}

function catalogues(hosts: HostSet, marketplace: Marketplace, plugins: readonly PlannedPlugin[]): BoxFile[] {
  return hosts.boxes.flatMap(({ name, catalogue }) => {
    const boxes = plugins.flatMap((each) => each.boxes.filter((box) => box.name === name));
    const entries = boxes.map(({ plugin, folder }) => ({ plugin, source: `./${folder}` }));
    return catalogue && entries.length
      ? [textFile(catalogue.path, writeJson(catalogue.write(marketplace, entries)))]
      : [];
  });
}

/** A file that cannot be opened is a problem for the author to fix, and not a bug in hostpack. */
function asDiagnostics(thrown: unknown, dir: string): Diagnostic[] {
  if (thrown instanceof DiagnosticError) return thrown.diagnostics;
  const { syscall, path: file, code } = thrown as NodeJS.ErrnoException;
  if (!syscall || !file) throw thrown;
  return [
    error("file-unreadable", `${file} cannot be read (${code}).`, "Check that it exists and that you may read it.", {
      file: path.relative(dir, file),
    }),
  ];
}

/** Loads the source and plans the whole output. It writes nothing, and reports the author's mistakes as diagnostics. */
export async function planBuild(options: PlanOptions = {}, how: LoadOptions = {}): Promise<BuildPlan> {
  const dir = path.resolve(options.dir ?? ".");
  try {
    const { isMarketplace, marketplace, check, ...workspace } = await loadWorkspace(dir, how);
    const diagnostics = [...workspace.diagnostics];
    const plugins = await planPlugins(workspace.plugins, options.boxes, diagnostics, !!how.alwaysRemote);
    const boxes = plugins.flatMap((each) => each.boxes);
    if (options.boxes && plugins.length && !boxes.length) {
      diagnostics.push(
        error(
          "option-invalid",
          `No plugin here has the box ${options.boxes.join(" or ")}.`,
          "Add it to boxes in the config.",
        ),
      );
    }
    const remotes = plugins.flatMap(({ remote }) => [remote ?? [], remote?.server ?? []].flat());
    const boxFiles = [...boxes, ...remotes].flatMap(({ folder, files }) =>
      files.map((file) => ({ ...file, path: `${folder}/${file.path}` })),
    );
    const hosts = DEFAULT_HOSTS.with(plugins.flatMap((each) => each.hosts.all));
    const files = [...catalogues(hosts, marketplace, plugins), ...boxFiles];
    return {
      dir,
      hosts,
      isMarketplace,
      marketplace,
      check,
      plugins,
      files,
      diagnostics: mergeDiagnostics(withoutIgnored(diagnostics, check)),
    };
  } catch (thrown) {
    const marketplace = { name: "", owner: { name: "" }, description: "" };
    return {
      dir,
      hosts: DEFAULT_HOSTS,
      isMarketplace: false,
      marketplace,
      check: {},
      plugins: [],
      files: [],
      diagnostics: mergeDiagnostics(asDiagnostics(thrown, dir)),
    };
  }
}
