import type { Diagnostic } from "@hostpack/core";
import type { HostView } from "@hostpack/host-kit/read";
import { atKey, FileTree, Report } from "@hostpack/host-kit/read";
import type { Readers } from "../open/readers";
import { checkOverflow } from "./budget";
import { findAlike, listedText } from "./descriptions";
import type { Subject } from "./subject";
import { relocated } from "./subject";

interface Neighbour {
  plugin: HostView;
  /** Absent for a plugin that is only there to be compared with. */
  report?: Report;
}

/** Look-alike skills, clashing servers and a full listing, among the plugins that one host would have side by side. */
export function checkAcross(readers: Readers, subjects: readonly Subject[], others: readonly Subject[]): Diagnostic[] {
  return readers.all.flatMap((host) => {
    const viewsOf = ({ readings }: Subject): HostView[] =>
      readings.map(({ plugin }) => plugin).filter((plugin) => plugin.host === host.name);
    // A host that has a box of its own is not given the shared one as well.
    const own = firstOfEachName(
      subjects.flatMap((subject) =>
        viewsOf(subject).map((plugin) => ({
          plugin,
          subject,
          report: new Report(new FileTree(subject.files), [plugin.layout]),
        })),
      ),
    );
    if (own.length === 0) return [];
    const read = others.flatMap(viewsOf);
    const tolerated = others.flatMap(({ files, readings }) => host.reader.read(files) ?? readings[0]?.plugin ?? []);
    const foreign = firstOfEachName([...read, ...tolerated].map((plugin) => ({ plugin })));
    const rivals = foreign
      .map(({ plugin }) => plugin)
      .filter(({ name }) => !own.some(({ plugin }) => plugin.name === name));
    // Few users install a whole marketplace, so its plugins' skills are not counted together against the budget.
    for (const { plugin, report } of own) checkOverflow(host, plugin, rivals, report);
    const all = [...rivals.map((plugin) => ({ plugin })), ...own];
    checkLookAlikes(all);
    checkServerNames(all, host.title, host.reader.checks.toolPrefix);
    return own.flatMap(({ subject, report }) => relocated(subject, report));
  });
}

function firstOfEachName<Item extends Neighbour>(items: readonly Item[]): Item[] {
  const names = new Set<string>();
  return items.filter(({ plugin }) => !names.has(plugin.name) && names.add(plugin.name));
}

function checkLookAlikes(neighbours: readonly Neighbour[]): void {
  const skills = neighbours.flatMap((neighbour) =>
    neighbour.plugin.skills.filter(({ modelInvocable }) => modelInvocable).map((skill) => ({ ...neighbour, skill })),
  );
  for (const [index, { other }] of findAlike(skills.map(({ skill }) => listedText(skill)))) {
    const [mine, theirs] = [skills[index], skills[other]];
    if (!mine || !theirs) continue;
    const message = `The description is so similar to that of ${theirs.plugin.name}:${theirs.skill.name} that the model may pick the wrong skill.`;
    mine.report?.warning(
      "descriptions-alike",
      message,
      "Say what sets this one apart, or merge the two.",
      atKey(mine.skill, "description"),
    );
  }
}

function checkServerNames(
  neighbours: readonly Neighbour[],
  host: string,
  toolPrefix: (plugin: string, server: string) => string,
): void {
  const holders = new Map<string, string>();
  for (const { plugin, report } of neighbours) {
    for (const server of plugin.servers) {
      const prefix = toolPrefix(plugin.name, server.name);
      const holder = holders.get(prefix);
      if (holder === undefined) holders.set(prefix, `"${server.name}" of ${plugin.name}`);
      else {
        const message = `${host} cannot tell the server "${server.name}" from ${holder}, so a user with both loses one.`;
        report?.warning("server-name-clash", message, "Give it a name of its own, such as the plugin's.", server);
      }
    }
  }
}
