import type { BoxName, HostName } from "@hostpack/core";
import { FileTree, type HostReader, type HostView, type PluginFiles, type ReadingHost } from "@hostpack/host-kit/read";
import type { HostSet } from "../hosts";

/** A host's view of some files, with the host that took it. */
export interface Reading {
  host: ReadingHost;
  plugin: HostView;
}

/** The readers of a set of hosts. A host whose adapter has none is left out. */
export class Readers {
  private constructor(
    readonly hosts: HostSet,
    readonly all: readonly ReadingHost[],
  ) {}

  static async load(hosts: HostSet): Promise<Readers> {
    const loading = hosts.all.map(async (host) =>
      host.adapter.read ? [{ ...host, reader: await host.adapter.read() }] : [],
    );
    return new Readers(hosts, (await Promise.all(loading)).flat());
  }

  find(name: HostName): ReadingHost | undefined {
    return this.all.find((host) => host.name === name);
  }

  ownerOf(box: BoxName): ReadingHost | undefined {
    return this.find(this.hosts.box(box).readers[0].name);
  }

  get manifests(): string[] {
    return this.hosts.boxes.map(({ manifestPath }) => manifestPath);
  }

  get catalogues(): string[] {
    return [...new Set(this.all.flatMap(({ reader }) => reader.catalogues ?? []))];
  }

  /** What shows a folder with no manifest to be a plugin. */
  get partPlaces(): string[] {
    return this.all.flatMap(({ reader }) => reader.partPlaces ?? []);
  }

  /** The layouts that a folder was made in: those of its manifests, or else one that needs none. */
  layoutsOf(files: PluginFiles): BoxName[] {
    const tree = new FileTree(files);
    const readerOf = (box: BoxName): HostReader | undefined => this.ownerOf(box)?.reader;
    const isClaimed = (box: BoxName): boolean => readerOf(box)?.claimsManifest?.(tree) ?? true;
    const layouts = this.hosts.boxes
      .filter(
        ({ name, manifestPath }) => tree.file(manifestPath) && (!readerOf(name)?.manifestIsCommon || isClaimed(name)),
      )
      .map(({ name }) => name);
    if (layouts.length > 1) return layouts.filter(isClaimed);
    const fits = ({ reader }: ReadingHost): boolean =>
      !!reader.partPlaces?.some((path) => files.entry || tree.has(path));
    return layouts.length
      ? layouts
      : this.all
          .filter(fits)
          .slice(0, 1)
          .map(({ box }) => box);
  }

  /** What one host loads from these files, in whichever layout it picks. Nothing when it takes them for no plugin. */
  read(name: HostName, files: PluginFiles): Reading | undefined {
    const host = this.find(name);
    const plugin = host?.reader.read(files);
    return host && plugin && { host, plugin };
  }

  /**
   * One reading for each host that the files were made for. A host that only tolerates another's layout is left out.
   */
  readLayouts(files: PluginFiles, layouts: readonly BoxName[] = this.layoutsOf(files)): Reading[] {
    return this.all.flatMap(({ name, boxes }) => {
      const wanted = layouts.filter((layout) => boxes.includes(layout));
      const reading = wanted.length ? this.read(name, files) : undefined;
      return reading && wanted.includes(reading.plugin.layout) ? [reading] : [];
    });
  }
}
