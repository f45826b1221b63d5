import fs from "node:fs";
import path from "node:path";
import type { BuildPlan } from "@hostpack/compiler";
import { pluginsInOutput } from "@hostpack/compiler";
import { readFolder } from "@hostpack/compiler/open";
import type { BoxFile, BoxName } from "@hostpack/core";
import type { AddedMarketplace } from "@hostpack/host-kit";
import { didYouMean } from "@hostpack/text";
import { UsageError } from "../cli/command";

export interface BuiltPlugin {
  name: string;
  /** Unknown when it was read back from the output folder. */
  version?: string;
  boxes: Partial<Record<BoxName, readonly BoxFile[]>>;
}

/** The marketplace that hosts install from. */
export interface Built {
  out: string;
  marketplace: string;
  plugins: BuiltPlugin[];
}

export function outputFolder({ dir = ".", out }: { dir?: string; out?: string }): string {
  return path.resolve(out ?? path.join(dir, "dist"));
}

export function builtFromPlan({ marketplace, plugins }: BuildPlan, out: string): Built {
  return {
    out,
    marketplace: marketplace.name,
    plugins: plugins.map(({ plugin: { name, version }, boxes }) => ({
      name,
      version,
      boxes: Object.fromEntries(boxes.map((box) => [box.name, box.files])),
    })),
  };
}

/** The last good build, for when the source does not build. Nothing when `out` holds none that can be read. */
export function builtFromOutput(out: string, plan: BuildPlan): Built | undefined {
  const plugins = new Map<string, BuiltPlugin>();
  let marketplace: string | undefined;
  try {
    for (const { name: box, catalogue: format, manifestPath } of plan.hosts.boxes) {
      const file = format && path.join(out, format.path);
      const catalogue: { name: string; plugins: { name: string }[] } | undefined =
        file && fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined;
      marketplace = catalogue?.name ?? marketplace;
      const names = format ? catalogue?.plugins.map(({ name }) => name) : pluginsInOutput(out, box, manifestPath);
      for (const name of names ?? []) {
        const { files } = readFolder(path.join(out, box, name));
        plugins.set(name, { name, boxes: { ...plugins.get(name)?.boxes, [box]: files } });
      }
    }
  } catch {
    return undefined;
  }
  // Only a catalogue holds the marketplace's name.
  marketplace ??= plugins.size ? plan.marketplace.name || path.basename(out) : undefined;
  return marketplace ? { out, marketplace, plugins: [...plugins.values()] } : undefined;
}

/** The plugins that `--plugin` selects. */
export function pickPlugin(built: Built, name: string | undefined): Built {
  if (name === undefined) return built;
  const plugins = built.plugins.filter((plugin) => plugin.name === name);
  if (plugins.length) return { ...built, plugins };
  const names = built.plugins.map((plugin) => plugin.name);
  throw new UsageError(
    `There is no plugin "${name}" here. ${didYouMean(name, names) ?? `There is ${names.join(", ")}.`}`,
  );
}

/** Resolves links as far as the path exists, since a host may remember a folder that has been deleted. */
export function realPath(folder: string): string {
  // Rust programs report Windows paths with this prefix.
  const plain = path.resolve(folder.replace(/^\\\\\?\\(?=\w:)/, ""));
  try {
    return fs.realpathSync.native(plain);
  } catch {
    const parent = path.dirname(plain);
    return parent === plain ? plain : path.join(realPath(parent), path.basename(plain));
  }
}

export function boxFolder({ out }: Built, box: BoxName, plugin: string): string {
  return path.join(out, box, plugin);
}

export function isAddedFrom({ folder }: Pick<AddedMarketplace, "folder">, out: string): boolean {
  return folder !== undefined && path.relative(realPath(folder), realPath(out)) === "";
}

/** The paths at which two sets of files differ. */
export function differingPaths(a: readonly BoxFile[], b: readonly BoxFile[]): string[] {
  const rest = new Map(b.map((file) => [file.path.normalize(), file.data]));
  const differing = a.filter(({ path: file, data }) => {
    const other = rest.get(file.normalize());
    rest.delete(file.normalize());
    return !other || Buffer.compare(data, other) !== 0;
  });
  return [...differing.map((file) => file.path), ...rest.keys()];
}
