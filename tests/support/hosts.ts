// What shared tests loop over. None of them names a host, so a new built-in adapter is tested as soon as it is listed.
import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { type HookCell, hookSupport } from "../../packages/host-kit/src/hook-support";
import type { HostProfile } from "./profile";
import { config } from "./project";

export const HOST_NAMES = BUILT_IN_HOSTS.names;
const drivers = await Promise.all(BUILT_IN_HOSTS.all.map(async ({ adapter }) => (await adapter.testing?.())?.driver));
/** The hosts that a test can run for real. */
export const DRIVEN_HOSTS = HOST_NAMES.filter((_, index) => drivers[index]);
export const HOSTS_AND_BOXES = BUILT_IN_HOSTS.all.flatMap(({ name, boxes }) =>
  boxes.map((box) => ({ host: name, box })),
);
export const DRIVEN_HOSTS_AND_BOXES = HOSTS_AND_BOXES.filter(({ host }) => DRIVEN_HOSTS.includes(host));

export const factsOf = (host) => BUILT_IN_HOSTS.host(host);
export const supportOf = (host, cell: HookCell) => hookSupport(factsOf(host), cell).level;
export const hostsWith = (cell: HookCell) => HOST_NAMES.filter((host) => supportOf(host, cell) !== "unsupported");

/** For a test whose boxes are written by hand: the hosts that install one of them. */
export const hostsOf = (boxes: string[]) => BUILT_IN_HOSTS.installing(boxes).map(({ name }) => name);

/** The config of a plugin that builds every box. */
export function configForAll(options = "") {
  const boxes = BUILT_IN_HOSTS.all.map(({ name, box }) => ({ name, box }));
  return { "hostpack.config.ts": config(`boxes: ${JSON.stringify(boxes)}, ${options}`) };
}

const profiles = import.meta.glob<HostProfile>("../hosts/*/profile.ts", { eager: true, import: "profile" });

export function profileOf(host): HostProfile {
  const profile = profiles[`../hosts/${host}/profile.ts`];
  if (!profile) throw new Error(`Write tests/hosts/${host}/profile.ts. tests/support/profile.ts says what it holds.`);
  return profile;
}
