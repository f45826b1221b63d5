import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { writeJson } from "@hostpack/text";
import { createTar } from "nanotar";
import packageJson from "../../package.json" with { type: "json" };
import { listFiles, type NewFile } from "./files";

/** The folder of the hostpack that is running: installed, in a checkout, or inside create-hostpack. */
export function ownFolder(): string {
  let folder = path.dirname(fileURLToPath(import.meta.url));
  while (!fs.existsSync(path.join(folder, "package.json")) && folder !== path.dirname(folder))
    folder = path.dirname(folder);
  return folder;
}

/** What an install of the built package in `folder` consists of. */
export function packageFiles(folder: string): NewFile[] {
  // The development dependencies are workspace packages, which exist nowhere else.
  const { devDependencies, scripts, ...manifest } = packageJson;
  const paths = [
    ...["README.md", "LICENSE"].filter((file) => fs.existsSync(path.join(folder, file))),
    ...packageJson.files.flatMap((name) => listFiles(path.join(folder, name)).map((file) => `${name}/${file}`)),
  ];
  return [
    { path: "package.json", data: writeJson(manifest) },
    ...paths.map((file) => ({ path: file, data: fs.readFileSync(path.join(folder, file)) })),
  ];
}

/** The running hostpack as a tarball for a project's `vendor/`. The same hostpack always gives the same bytes. */
export function ownTarball(): NewFile {
  const files = packageFiles(ownFolder());
  const entries = files.map(({ path: file, data }) => ({
    name: `package/${file}`,
    data,
    attrs: { mode: file.startsWith("bin/") ? "755" : "644", mtime: Date.UTC(2000, 0) },
  }));
  // An archive ends with two empty blocks, for which nanotar does not always leave room.
  const archive = Buffer.concat([createTar(entries), Buffer.alloc(1024)]);
  return { path: `vendor/hostpack-${packageJson.version}.tgz`, data: gzipSync(archive, { level: 9 }) };
}
