import { DEFAULT_HOSTS } from "@hostpack/compiler";
import type { HostName } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import { binaryVariable, findProgram, pathFolders, programAt } from "@hostpack/programs";
import { HostRunError } from "./errors";

function findBinary({ name: host, command }: Host): string | undefined {
  const given = process.env[binaryVariable(host)];
  const program = given ? programAt(given) : findProgram(command, pathFolders());
  if (program || !given) return program;
  throw new HostRunError(`${binaryVariable(host)} is "${given}", which is not a program. Correct it or unset it.`);
}

export function requireBinary(host: Host): string {
  const binary = findBinary(host);
  if (binary) return binary;
  const { title, command } = host;
  throw new HostRunError(
    `${title} is not installed. Put "${command}" on PATH, or set ${binaryVariable(host.name)} to it.`,
  );
}

/**
 * Which of the three default hosts are on this machine: those that `HOSTPACK_<HOST>_BIN` names, and those on PATH.
 * Throws when there is none, since a loop over no hosts would pass; `{ allowNone: true }` returns the empty list.
 * @example for (const host of installedHosts()) test(host, () => runInHost({ host, dist: "dist", steps }));
 */
export function installedHosts({ allowNone = false }: { allowNone?: boolean } = {}): HostName[] {
  const hosts = DEFAULT_HOSTS.all.filter(findBinary).map(({ name }) => name);
  if (hosts.length > 0 || allowNone) return hosts;
  const commands = DEFAULT_HOSTS.all.map(({ command }) => command).join(", ");
  const variables = DEFAULT_HOSTS.names.map(binaryVariable).join(", ");
  throw new HostRunError(`No host is installed. Put one of ${commands} on PATH, or set one of ${variables}.`);
}
