import { BUILT_IN_HOSTS } from "@hostpack/compiler";
import type { HostName } from "@hostpack/core";
import { UsageError } from "./command";

/** In the order of the list of hosts, each once. */
export function knownHosts(given: readonly string[] | undefined): HostName[] | undefined {
  const { names } = BUILT_IN_HOSTS;
  const wrong = given?.find((name) => !names.includes(name as HostName));
  if (wrong !== undefined) throw new UsageError(`--host takes ${names.join(", ")}; not "${wrong}".`);
  return given && names.filter((name) => given.includes(name));
}
