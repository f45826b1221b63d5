import { cpSync, existsSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pluginsInOutput } from "@hostpack/compiler";
import type { BoxName } from "@hostpack/core";
import type { BoxLayout, InstalledPlugin } from "@hostpack/host-kit/testing";
import type { DrivenHost } from "./driven-host";
import { isInside, requireLoopback } from "./environment";
import { HostRunError } from "./errors";
import { readJson, writeFiles } from "./files";
import type { LoopbackServer } from "./server";
import type { InstallOptions } from "./types";

interface Catalogue {
  name: string;
  plugins: { name: string; source: string | { path?: string } }[];
}

type Servers = Record<string, Record<string, unknown>>;

export interface StagedPlugin extends InstalledPlugin {
  /** The copy of the marketplace. */
  source: string;
  /** The box in that copy. */
  folder: string;
}

/** A box that has no catalogue is listed by its folders, under no marketplace's name. */
function readCatalogue({ known }: DrivenHost, dist: string, box: BoxName): Catalogue {
  const { catalogue: format, manifestPath } = known.box(box);
  if (format) {
    const catalogue = readJson<Catalogue>(join(dist, format.path));
    if (typeof catalogue?.name === "string" && Array.isArray(catalogue.plugins)) return catalogue;
  } else {
    const plugins = pluginsInOutput(dist, box, manifestPath).map((name) => ({ name, source: `./${box}/${name}` }));
    if (plugins.length) return { name: "", plugins };
  }
  const file = format?.path ?? `${box}/<plugin>/${manifestPath}`;
  throw new HostRunError(
    `${dist} has no readable ${file}. Run \`hostpack build\` with the ${box} box, and give its output folder as \`dist\`.`,
  );
}

function pathOf({ source }: Catalogue["plugins"][number]): string {
  return typeof source === "string" ? source : (source.path ?? "");
}

function listSkills(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => existsSync(join(folder, name, "SKILL.md"))) : [];
}

/** Points the stubbed servers at their stubs, and returns the names of all the box's servers. */
function swapServers(
  folder: string,
  { mcpFile, httpType, httpUrlKey = "url" }: BoxLayout,
  manifestPath: string,
  { stubs = {} }: InstallOptions,
  server: LoopbackServer,
): string[] {
  const path = join(folder, mcpFile);
  const file = readJson<{ mcpServers?: Servers }>(path) ?? {};
  const servers = file.mcpServers ?? (mcpFile === manifestPath ? {} : (file as Servers));
  const isRemote = (name: string): boolean => !!(servers[name]?.url ?? servers[name]?.[httpUrlKey]);
  for (const [name, stub] of Object.entries(stubs)) {
    if (!isRemote(name)) {
      const remote = Object.keys(servers).filter(isRemote);
      throw new HostRunError(
        `stubs.${name} names no remote server of this plugin. It has: ${remote.join(", ") || "none"}.`,
      );
    }
    if (typeof stub === "string") requireLoopback(stub, `stubs.${name}`);
    const url = typeof stub === "string" ? stub : server.addStub(name, stub);
    servers[name] = { ...servers[name], url: undefined, [httpUrlKey]: url, type: httpType };
    // Removed first, in case it is a link to the author's own file.
    rmSync(path);
    writeFileSync(path, JSON.stringify(file, null, 2));
  }
  return Object.keys(servers);
}

/**
 * Copies a marketplace into `parent`, so that the run cannot change the original, and readies one plugin in it.
 * `copies` remembers each marketplace's original, so that two plugins of one marketplace share its copy.
 */
export function stagePlugin(
  host: DrivenHost,
  options: InstallOptions,
  { parent, copies, server }: { parent: string; copies: Map<string, string>; server: LoopbackServer },
): StagedPlugin {
  const { driver, boxes } = host;
  const box = options.box ?? host.box;
  const layout = driver.boxes[box];
  if (!layout) throw new HostRunError(`${host.title} does not read the ${box} box. It reads: ${boxes.join(", ")}.`);

  if (typeof options.dist !== "string")
    throw new HostRunError("`dist` must be the path of the folder that the build wrote.");
  const dist = resolve(options.dist);
  const { name: marketplace, plugins } = readCatalogue(host, dist, box);
  const entry = plugins.find(({ name }) => (options.plugin ? name === options.plugin : plugins.length === 1));
  if (!entry) {
    throw new HostRunError(
      `Set \`plugin\` to one of the plugins in ${dist}: ${plugins.map(({ name }) => name).join(", ")}.`,
    );
  }

  const source = join(parent, basename(marketplace || box).replace(/^\./, "_"));
  const [from, to] = [resolve(dist, pathOf(entry)), resolve(source, pathOf(entry))];
  if (!isInside(source, to) || !existsSync(from)) {
    throw new HostRunError(`The catalogue puts "${entry.name}" at ${pathOf(entry)}, which is not a folder in ${dist}.`);
  }
  const copy = (original: string, target: string): void => {
    rmSync(target, { recursive: true, force: true });
    cpSync(realpathSync(original), target, { recursive: true, verbatimSymlinks: true });
  };
  if (!marketplace || copies.get(marketplace) === dist) copy(from, to);
  else copy(dist, source);
  copies.set(marketplace, dist);

  if (box !== host.box) {
    const entries = plugins.map((plugin) => ({ name: plugin.name, path: pathOf(plugin) }));
    writeFiles(source, {
      [host.known.box(host.box).catalogue?.path ?? ""]: JSON.stringify(driver.catalogueFor?.(marketplace, entries)),
    });
  }
  const skills = basename(to) === entry.name ? listSkills(join(to, "skills")) : [];
  return {
    name: entry.name,
    marketplace,
    source,
    folder: to,
    skills,
    servers: swapServers(to, layout, host.known.box(box).manifestPath, options, server),
  };
}
