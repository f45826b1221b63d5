import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type BundledPackage, compareText, LIMITS } from "@hostpack/core";
import type { PluginFiles } from "@hostpack/host-kit/read";
import { asObject, asText } from "@hostpack/host-kit/read";
import { NOTICES_FILE } from "../bundle/packages";

/** What a folder says that it bundles: the headings of its notices, and the packages in its `node_modules`. */
export function packagesInFolder({ files, unread = [] }: PluginFiles, dir: string): BundledPackage[] {
  const notices = new TextDecoder().decode(files.find(({ path }) => path === NOTICES_FILE)?.data);
  const noticed = [...notices.matchAll(/^## (\S+) (\d\S*) \((.+)\)\r?$/gm)].map(
    ([, name = "", version = "", license = ""]) => ({ name, version, license }),
  );
  const installed = unread
    .filter((path) => /(?:^|\/)node_modules$/.test(path))
    .flatMap((path) => installedIn(join(dir, path)));
  return [...noticed, ...installed];
}

export function distinct(packages: readonly BundledPackage[]): BundledPackage[] {
  const byId = new Map(packages.map((each) => [`${each.name} ${each.version}`, each]));
  return [...byId].sort(([a], [b]) => compareText(a, b)).map(([, each]) => each);
}

/** No link is followed, since it could lead anywhere; pnpm keeps the real folders under `.pnpm`. */
function installedIn(modules: string): BundledPackage[] {
  return foldersIn(modules).flatMap((name) => {
    const folder = join(modules, name);
    if (name.startsWith("@") || name === ".pnpm") return installedIn(folder);
    return [...readManifest(join(folder, "package.json")), ...installedIn(join(folder, "node_modules"))];
  });
}

function foldersIn(folder: string): string[] {
  try {
    if (!lstatSync(folder).isDirectory()) return [];
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
  } catch {
    return [];
  }
}

function readManifest(file: string): BundledPackage[] {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile() || stats.size > LIMITS.fileBytes) return [];
    const { name, version, license } = JSON.parse(readFileSync(file, "utf8").trim());
    const spdx = asText(asObject(license)?.type ?? license) ?? "UNKNOWN";
    return typeof name === "string" ? [{ name, version: asText(version) ?? "0.0.0", license: spdx }] : [];
  } catch {
    return [];
  }
}
