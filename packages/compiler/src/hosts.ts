import { type BoxName, type Diagnostic, error, type HostName } from "@hostpack/core";
import type { Host, HostAdapter, LoadedBox } from "@hostpack/host-kit";
import { BUILT_IN_ADAPTERS, DEFAULT_ADAPTERS, SHIPPED_ADAPTERS } from "@hostpack/hosts";

/** The hosts that one project knows, and their boxes, in the order in which reports list them. */
export class HostSet {
  readonly boxes: readonly LoadedBox[];
  readonly names: readonly HostName[];
  readonly boxNames: readonly BoxName[];

  constructor(readonly all: readonly Host[]) {
    this.boxes = all.flatMap((owner): LoadedBox[] => {
      const { box } = owner.adapter;
      if ("joins" in box) return [];
      return [{ ...box, readers: [owner, ...all.filter((host) => host !== owner && host.boxes.includes(box.name))] }];
    });
    this.names = all.map(({ name }) => name);
    this.boxNames = this.boxes.map(({ name }) => name);
  }

  host(name: HostName): Host {
    return this.all[this.names.indexOf(name)] ?? unknown("host", name);
  }

  box(name: BoxName): LoadedBox {
    return this.boxes[this.boxNames.indexOf(name)] ?? unknown("box", name);
  }

  /** The hosts whose users install one of these boxes. */
  installing(boxes: readonly string[]): Host[] {
    return this.all.filter(({ box }) => boxes.includes(box));
  }

  with(hosts: readonly Host[]): HostSet {
    const added = hosts.filter(
      (host, index) => ![...this.all, ...hosts.slice(0, index)].some(({ name }) => name === host.name),
    );
    return added.length ? new HostSet([...this.all, ...added]) : this;
  }
}

function unknown(what: string, name: string): never {
  throw new Error(`The ${what} "${name}" is not one of this project's.`);
}

const loaded = new Map<string, Host>();

export function toHost(adapter: HostAdapter, module?: string): Host {
  const known = loaded.get(adapter.name);
  if (known?.adapter === adapter) return known;
  const box = "joins" in adapter.box ? adapter.box.joins : adapter.box.name;
  const boxes = adapter.alsoJoins ? [box, adapter.alsoJoins.joins] : [box];
  const host: Host = { ...adapter.facts, name: adapter.name, box, boxes, adapter, module };
  loaded.set(host.name, host);
  return host;
}

/** What every project knows. */
export const DEFAULT_HOSTS = new HostSet(DEFAULT_ADAPTERS.map((adapter) => toHost(adapter)));

/** For the commands that have no config to read. */
export const BUILT_IN_HOSTS = DEFAULT_HOSTS.with(BUILT_IN_ADAPTERS.map((adapter) => toHost(adapter)));

/** All that a config can import from `hostpack/<name>`. */
export const SHIPPED_HOSTS = BUILT_IN_HOSTS.with(SHIPPED_ADAPTERS.map((adapter) => toHost(adapter)));

/** For printing a result, which holds only names. A saved result may name a host that has not been loaded. */
export function loadedHost(name: string): Host | undefined {
  return loaded.get(name);
}

export function titleOf(name: string): string {
  return loadedHost(name)?.title ?? name;
}

export function incompleteAdapter(
  { title, notRun, module }: Host,
  member: string,
  effect: string,
  report = error,
): Diagnostic {
  return report(
    "adapter-incomplete",
    `The adapter for ${title} has no ${member}, so ${effect}.`,
    notRun && !module
      ? `hostpack cannot run ${title}. Its page in hostpack's docs says what to do instead.`
      : "Ask its author to add one.",
  );
}
