import type { BuildPlan } from "@hostpack/compiler";
import type { Host, InstallTarget, MajorVersion } from "@hostpack/host-kit";
import { cloneOf, installSource, installUrl, type Remote } from "./git/remote";
import { boxBranch, boxFolder } from "./layout";

/** Each command is a list of words. `update` is empty until there is a git server. */
export interface UserSteps {
  install: string[][];
  update: string[][];
  /** What users do where there is no command for it. */
  byHand?: string;
}

/** What users of a host do to get a released plugin, from a git server or else from a checkout's folder. */
export function userSteps(
  hosts: BuildPlan["hosts"],
  { box, command, onePluginPerSource, takesGitUrl = () => true }: Host,
  { installCommands, updateCommands, installByHand }: MajorVersion,
  from: Remote | string,
  { marketplace, plugin, hasNeighbours }: Pick<InstallTarget, "marketplace" | "plugin"> & { hasNeighbours?: boolean },
): UserSteps {
  const [server, source] = typeof from === "string" ? [undefined, from] : [from, installSource(from)];
  const { catalogue, ownBranch } = hosts.box(box);
  const byBranch = server && ownBranch && !(onePluginPerSource && hasNeighbours) && takesGitUrl(installUrl(server));
  // With neither to send the host to the box, users install its folder from a clone of their own.
  const clone = server && !catalogue && !byBranch ? cloneOf(server) : undefined;
  const what = {
    ...(byBranch ? { source: installUrl(server), branch: boxBranch(box, plugin) } : { source }),
    marketplace,
    plugin,
    folder: `${server ? cloneOf(server).folder : source}/${boxFolder(box, plugin)}`,
  };
  const typed = (commands: string[][]): string[][] => commands.map((args) => [command, ...args]);
  const update = server ? typed(updateCommands?.(what) ?? []) : [];
  const install = typed(installCommands(what));
  if (!install.length && installByHand) return { install, update, byHand: installByHand(what) };
  return clone ? { install: [clone.create, ...install], update: [clone.refresh, ...update] } : { install, update };
}
