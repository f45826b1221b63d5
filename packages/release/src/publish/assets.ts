import fs from "node:fs";
import path from "node:path";
import type { BoxFile } from "@hostpack/core";
import { Zip, ZipDeflate } from "fflate";
import { ASSETS } from "../layout";
import { sha256 } from "../record/hash";
import type { Candidate } from "./plugin-gate";

const CHECKSUMS = "SHA256SUMS";
const UNIX = 3;

/** The same files give the same zip: the compressor is ours and not the machine's, and the date is fixed. */
export function zipOf(files: readonly BoxFile[]): Buffer {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((fault, chunk) => {
    if (fault) throw fault;
    chunks.push(chunk);
  });
  for (const { path: name, data, executable } of files) {
    const entry = new ZipDeflate(name, { level: 6 });
    // A zip holds local time, so this is the same in every time zone.
    Object.assign(entry, {
      os: UNIX,
      attrs: (executable ? 0o100755 : 0o100644) * 0x10000,
      mtime: new Date(2000, 0, 1, 12),
    });
    zip.add(entry);
    entry.push(data, true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

export function assetPaths(dir: string, { planned, record, tag }: Candidate): { zips: string[]; checksums: string } {
  const folder = path.join(dir, ASSETS, tag);
  const zips = planned.boxes.map(({ name, layout: { archiveExtension } }) => {
    const ending = archiveExtension ? `.${archiveExtension}` : `-${name}.zip`;
    return path.join(folder, `${record.plugin}-${record.version}${ending}`);
  });
  return { zips, checksums: path.join(folder, CHECKSUMS) };
}

function writeWhole(file: string, data: Buffer): void {
  if (fs.existsSync(file) && fs.readFileSync(file).equals(data)) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const partial = path.join(path.dirname(file), ".partial");
  fs.writeFileSync(partial, data);
  fs.renameSync(partial, file);
}

export function writeAssets(dir: string, candidate: Candidate): void {
  const ignore = path.join(dir, ASSETS, ".gitignore");
  if (!fs.existsSync(ignore)) writeWhole(ignore, Buffer.from("*\n"));
  const { zips, checksums } = assetPaths(dir, candidate);
  const lines = candidate.planned.boxes.map(({ files }, index) => {
    const [file, data] = [zips[index] as string, zipOf(files)];
    writeWhole(file, data);
    return `${sha256(data)}  ${path.basename(file)}\n`;
  });
  writeWhole(checksums, Buffer.from(lines.join("")));
}
