import type { PlannedPlugin } from "@hostpack/compiler";
import { SERVER_ENTRY } from "@hostpack/host-kit";
import inc from "semver/functions/inc";
import { fileEntry } from "../record/hash";
import { haveSameBoxes, type ReleaseRecord, type Snapshot, type Surface } from "../record/record";
import { CHANGELOG } from "../record/snapshot";
import { type Bump, bumpBetween, type Change, change, covers, listed, neededBump, paired, trustChange } from "./change";
import { compareParts, labelOf, type PartChanges } from "./parts";
import { compareSettings } from "./settings";

/**
 * How one plugin's build differs from its last release.
 * @example if (!plugin.versionFits) console.log(`${plugin.name} needs a ${plugin.bump} bump`);
 */
export interface PluginDiff {
  name: string;
  /** In package.json now. */
  version: string;
  /** The last released version; absent before the first release. */
  released?: string;
  /** The smallest bump that fits the changes. */
  bump: Bump;
  /** The released version after that bump. */
  next?: string;
  /** Whether package.json has moved at least that far. */
  versionFits: boolean;
  /** True when the source is as it was, and the boxes differ only because hostpack does. */
  onlyHostpack: boolean;
  /** The largest bump first. The version and the changelog that comes with it are not among them. */
  changes: Change[];
  /** Characters that the plugin keeps in the model's context, in each host. */
  context: { host: string; before: number; after: number }[];
}

/** The paths that differ in any box, ignoring the version and the changelog. */
function differingFiles(record: ReleaseRecord, now: Snapshot, planned: PlannedPlugin): string[] {
  const isBumped = record.version !== now.version;
  const paths = planned.boxes.flatMap(({ name, layout, files }) => {
    const entries = { ...now.boxes[name]?.files };
    for (const file of files.filter(({ path }) => path === layout.manifestPath || path === SERVER_ENTRY)) {
      const text = Buffer.from(file.data).toString();
      const data = Buffer.from(text.replace(/("version": ?)"[^"]*"/, `$1"${record.version}"`));
      entries[file.path] = fileEntry({ ...file, data });
    }
    return paired(record.boxes[name]?.files ?? entries, entries)
      .filter(([path, before, after]) => before !== after && !(isBumped && CHANGELOG.test(path)))
      .map(([path]) => path);
  });
  return [...new Set(paths)];
}

/** Drops the labels of added or removed parts, which are reported already, and updates those of renamed parts. */
function relabelled(prints: Surface["code"], { renamed, moved }: PartChanges): Surface["code"] {
  const entries = Object.entries(prints).map(([label, print]): [string, string] => {
    for (const [from, to] of renamed) {
      const [old, folder] = [labelOf(from), `skills/${from.name}/`];
      if (label === old || label.endsWith(` in ${old}`)) return [label.slice(0, -old.length) + labelOf(to), print];
      if (from.kind === "skill" && label.startsWith(folder))
        return [`skills/${to.name}/${label.slice(folder.length)}`, print];
    }
    return [label, print];
  });
  return Object.fromEntries(entries.filter(([label]) => !moved.some((part) => labelOf(part) === label)));
}

function compareCode(before: Surface, after: Surface, parts: PartChanges): Change[] {
  const pairs = paired(relabelled(before.code, parts), relabelled(after.code, { ...parts, renamed: [] }));
  const code = pairs.flatMap(([label, old, now]): Change[] => {
    const name = /^(hook|bin|server|tools$|resources$|\w+ .* in |commands in )/.test(label) ? `the ${label}` : label;
    if (old === now || (/^(tools|resources)$/.test(label) && !(old && now))) return [];
    if (old && now) return [trustChange("changed", "patch", `Changed code: ${name}.`)];
    if (now) return [trustChange("added", "minor", `New code: ${name}.`)];
    return [change("removed", label.startsWith("server ") ? "major" : "patch", `Removed ${name}.`)];
  });
  const packages = paired(before.packages, after.packages).flatMap(([name, old, now]): Change[] => {
    if (old === now) return [];
    if (!now) return [change("removed", "patch", `No longer bundles the package ${name}.`)];
    const text = old
      ? `Bundles the package ${name} ${now} in place of ${old}.`
      : `Bundles a new package: ${name} ${now}.`;
    return [trustChange(old ? "changed" : "added", "patch", text)];
  });
  return [...code, ...packages];
}

function compareOther(record: ReleaseRecord, now: Snapshot, parts: PartChanges): Change[] {
  const pairs = paired(relabelled(record.surface.other, parts), now.surface.other).filter(
    ([label, old, current]) =>
      old !== current &&
      !(record.version !== now.version && CHANGELOG.test(label.replace(/^public\//, ""))) &&
      !parts.moved.some(({ kind, name }) => kind === "skill" && label.startsWith(`skills/${name}/`)),
  );
  const groups = [
    ["added", "Added", pairs.filter(([, old]) => !old)],
    ["removed", "Removed", pairs.filter(([, , current]) => !current)],
    ["changed", "Changed", pairs.filter(([, old, current]) => old && current)],
  ] as const;
  return groups.flatMap(([kind, verb, group]) =>
    group.length ? [change(kind, "patch", `${verb} ${listed(group.map(([label]) => label))}.`)] : [],
  );
}

function findChanges(record: ReleaseRecord, now: Snapshot, planned: PlannedPlugin): Change[] {
  const boxes = paired(record.boxes, now.boxes).flatMap(([box, old, current]) => {
    if (!current) return [change("removed", "major", `Removed the ${box} box.`)];
    return old ? [] : [change("added", "minor", `Added the ${box} box.`)];
  });
  const files = haveSameBoxes(record, now) ? [] : differingFiles(record, now, planned);
  // A change in the source that reaches no box, such as a comment, does not count.
  if (!files.length) return boxes;

  const [before, after] = [record.surface, now.surface];
  const parts = compareParts(before.parts, after.parts, planned.hosts.names);
  const isServerRenamed = before.server && after.server && before.server !== after.server;
  const serverText = `Renamed the server ${before.server} to ${after.server}, and with it every tool's full name.`;
  const changes = [
    ...parts.changes,
    ...(isServerRenamed ? [change("renamed", "major", serverText)] : []),
    ...compareSettings(before.settings, after.settings),
    ...compareCode(before, after, parts),
    ...compareOther(record, now, parts),
  ];
  if (record.hostpack !== now.hostpack)
    changes.push(change("hostpack", "patch", `Built with hostpack ${now.hostpack} in place of ${record.hostpack}.`));
  else if (!changes.length && !boxes.length)
    changes.push(change("changed", "patch", `The same source now builds differently: ${listed(files)}.`));
  return [...boxes, ...changes];
}

export function comparePlugin(record: ReleaseRecord | undefined, now: Snapshot, planned: PlannedPlugin): PluginDiff {
  const found = record ? findChanges(record, now, planned) : compareParts([], now.surface.parts, []).changes;
  const changes = ["major", "minor", "patch"].flatMap((bump) => found.filter((each) => each.bump === bump));
  const bump = record ? neededBump(changes, record.version) : "none";
  const step = record?.version.split("+")[0]?.includes("-") ? "prerelease" : bump;
  return {
    name: now.plugin,
    version: now.version,
    released: record?.version,
    bump,
    next: record && bump !== "none" && step !== "none" ? (inc(record.version, step) ?? undefined) : undefined,
    versionFits: !record || covers(bumpBetween(record.version, now.version), bump),
    onlyHostpack: changes.length > 0 && changes.every(({ kind }) => kind === "hostpack"),
    changes,
    context: paired(record?.surface.context ?? {}, now.surface.context).map(([host, before = 0, after = 0]) => ({
      host,
      before,
      after,
    })),
  };
}
