import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BUILT_IN_HOSTS, type HostSet, incompleteAdapter } from "@hostpack/compiler";
import type { HostName } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import type { HostDriver } from "@hostpack/host-kit/testing";
import { freshPlan } from "../plugin/build";
import { createEnvironment } from "./environment";
import { HostRunError, tail } from "./errors";
import { runProcess } from "./processes";
import { startServer } from "./server";

/** A host that the kit can run. */
export interface DrivenHost extends Host {
  driver: HostDriver;
  /** The hosts that the test knows, and their drivers. A run must keep out of every one's real config folder. */
  known: HostSet;
  allDrivers: HostDriver[];
  /** The plugin's source, whose config may add hosts. */
  source: string | undefined;
}

/** The built-in hosts. If that leaves one of `names` unknown, those of the plugin in `source` too. */
export async function hostsFor(names: readonly string[], source: string | undefined): Promise<HostSet> {
  const areBuiltIn = names.every((name) => BUILT_IN_HOSTS.names.includes(name as HostName));
  return areBuiltIn || !source ? BUILT_IN_HOSTS : BUILT_IN_HOSTS.with((await freshPlan(source)).hosts.all);
}

export async function drivenHost(name: HostName, source: string | undefined): Promise<DrivenHost> {
  const known = await hostsFor([name], source);
  if (!known.names.includes(name))
    throw new HostRunError(`"${name}" is not a host. The hosts are ${known.names.join(", ")}.`);
  const drivers = await Promise.all(known.all.map(async ({ adapter }) => (await adapter.testing?.())?.driver));
  const [host, driver] = [known.host(name), drivers[known.names.indexOf(name)]];
  if (!driver) throw new HostRunError(incompleteAdapter(host, "driver", "tests cannot run in it").message);
  return { ...host, driver, known, allDrivers: drivers.filter((each) => each !== undefined), source };
}

const VERSION_TIMEOUT = 60_000;
/** By the program's path. */
const versions = new Map<string, Promise<string>>();

async function askVersion(host: DrivenHost, binary: string): Promise<string> {
  const [cwd, proxy] = [mkdtempSync(join(tmpdir(), "hostpack-")), await startServer()];
  try {
    const env = createEnvironment(host, binary, cwd, proxy.url);
    const ended = await runProcess(binary, ["--version"], { cwd, env, timeout: VERSION_TIMEOUT, groups: new Set() });
    if (ended.exitCode === 0) return ended.stdout;
    throw new HostRunError(`${binary} did not say which version it is.${tail("stderr", ended.stderr)}`);
  } finally {
    proxy.close();
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The host with the driver for this very program. */
export async function inItsVersion(host: DrivenHost, binary: string): Promise<DrivenHost> {
  if (!host.driver.forVersion) return host;
  const version = versions.get(binary) ?? askVersion(host, binary);
  versions.set(binary, version);
  return { ...host, driver: host.driver.forVersion(await version) };
}
