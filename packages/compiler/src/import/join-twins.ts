import fs from "node:fs";
import path from "node:path";
import type { BoxName } from "@hostpack/core";
import { asText, child, FileTree } from "@hostpack/host-kit/read";
import { readFolder } from "../open/read-folder";
import type { Candidate } from "./find-plugins";
import { manifestOf, READ_LAYOUTS } from "./layouts";

interface Described {
  candidate: Candidate;
  layouts: BoxName[];
  name: string | undefined;
}

function describe(dir: string, candidate: Candidate): Described {
  const at = (box: BoxName): string => path.join(dir, candidate.folder, manifestOf(box));
  const layouts = READ_LAYOUTS.filter((box) => fs.statSync(at(box), { throwIfNoEntry: false })?.isFile());
  const files = layouts.map((box) => ({ path: box, data: fs.readFileSync(at(box)), executable: false }));
  const manifest = new FileTree({ name: "", files }).json(layouts[0] ?? "");
  return { candidate, layouts, name: asText(child(manifest, "name")?.value) };
}

/** Folders with one name in their manifests and no layout in common are one plugin. The first layout's is the main one. */
export function joinTwins(dir: string, candidates: readonly Candidate[]): Candidate[] {
  const described = candidates.map((candidate) => describe(dir, candidate));
  const rank = ({ layouts: [first] }: Described): number => READ_LAYOUTS.indexOf(first as BoxName);
  const groups = new Map<Candidate, Described[]>();
  for (const each of described.toSorted((a, b) => rank(a) - rank(b))) {
    const fits = ({ name, layouts }: Described): boolean =>
      !!name && name === each.name && !layouts.some((box) => each.layouts.includes(box));
    const group = each.layouts.length === 1 && [...groups.values()].find((members) => members.every(fits));
    if (group) group.push(each);
    else groups.set(each.candidate, [each]);
  }
  return candidates.flatMap((main): Candidate[] => {
    const all = groups.get(main)?.map(({ candidate }) => candidate) ?? [];
    if (all.length < 2) return all;
    const readTwins = () =>
      all.slice(1).map(({ folder }) => ({ folder, files: readFolder(path.join(dir, folder), dir) }));
    return [
      {
        ...main,
        entries: all.flatMap(({ entries }) => entries),
        isListed: all.some(({ isListed }) => isListed),
        twinFolders: all.slice(1).map(({ folder }) => folder),
        read: (diagnostics) => ({ ...main.read(diagnostics), twins: readTwins() }),
      },
    ];
  });
}
