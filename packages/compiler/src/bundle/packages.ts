import fs from "node:fs";
import path from "node:path";
import { type BundledPackage, compareText } from "@hostpack/core";
import { decodeText } from "@hostpack/text";

export interface LicensedPackage extends BundledPackage {
  /** The text of its licence and notice files. */
  notice: string;
}

function readPackage(folder: string): LicensedPackage {
  const manifest = path.join(folder, "package.json");
  const { name, version, license } = fs.existsSync(manifest)
    ? JSON.parse(fs.readFileSync(manifest, "utf8").trim())
    : ({} as Record<string, unknown>);
  const files = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name));
  const texts = files
    .map((entry) => entry.name)
    .sort()
    .map((file) => decodeText(fs.readFileSync(path.join(folder, file)), file).trim());
  return {
    name: String(name ?? path.basename(folder)),
    version: String(version ?? "0.0.0"),
    license: String(license?.type ?? license ?? "UNKNOWN"),
    notice: texts.join("\n\n"),
  };
}

/** The packages to which `files`, relative to `dir`, belong. */
export function packagesOf(dir: string, files: readonly string[]): LicensedPackage[] {
  const folders = files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+(?=\/)/.exec(file)?.[0] ?? []);
  return [...new Set(folders)].map((folder) => readPackage(path.resolve(dir, folder.replace(/^text:/, ""))));
}

export function distinctPackages(packages: readonly LicensedPackage[]): LicensedPackage[] {
  const byId = new Map(packages.map((each) => [`${each.name} ${each.version}`, each]));
  return [...byId].sort(([a], [b]) => compareText(a, b)).map(([, each]) => each);
}

export const NOTICES_FILE = "THIRD_PARTY_NOTICES.md";

export function noticesText(packages: readonly LicensedPackage[]): string {
  const sections = packages.map(({ name, version, license, notice }) => {
    const quoted = (notice || "The package has no licence file.").replace(/^(?=.)/gm, "    ");
    return `## ${name} ${version} (${license})\n\n${quoted}\n`;
  });
  return ["# Third-party notices\n\nThe bundles here hold code from these packages.\n", ...sections].join("\n");
}
