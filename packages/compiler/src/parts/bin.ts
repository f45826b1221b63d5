import type { Bin } from "@hostpack/core";
import type { Loading } from "../load/loading";
import { findPrograms } from "./find-programs";
import type { PartLoader, PartSource } from "./part-kind";
import { mainFile } from "./part-kind";

function loadBin({ tree }: Loading, source: PartSource): Bin | undefined {
  const bin: Bin = { kind: "bin", name: source.name, file: mainFile(source), blocks: {} };
  if (!source.verbatim) return bin;
  const [file] = tree.ship(source.verbatim, `bin/${source.name}`, { plain: true });
  return file && { ...bin, verbatim: { ...file, executable: true } };
}

export const bins: PartLoader<"bin"> = {
  folder: "bin",
  find: findPrograms,
  hasAsciiName: true,
  isScript: true,
  programs: ({ code }) => (code ? [code] : []),
  load: loadBin,
};
