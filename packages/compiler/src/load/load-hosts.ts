import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { error, type HostDescriptor, isObject } from "@hostpack/core";
import type { Host, HostAdapter } from "@hostpack/host-kit";
import * as z from "zod/mini";
import { DEFAULT_HOSTS, type HostSet, SHIPPED_HOSTS, toHost } from "../hosts";
import { isDescriptor } from "./evaluator/protocol";
import { type ConfigLoading, originOf } from "./loading";

const API_VERSION = 1;
const aFunction = z.custom((value) => typeof value === "function");
const folderName = z.string().check(z.regex(/^(?!(remote|records)$)[a-z][a-z\d-]*$/));
const emit = z.record(z.string(), z.optional(aFunction));

/** The members that no adapter can do without. An adapter in plain JavaScript has had no type check. */
function adapterShape(joinsBox: boolean): z.ZodMiniType {
  const [text, object] = [z.string(), z.object({})];
  return z.object({
    name: folderName,
    runtime: text,
    facts: z.object({
      ...{ title: text, command: text, testedVersion: text, hookSupport: z.array(object), toolPatterns: object },
      ...{ projectDirSupport: object, installCommands: aFunction, mcpToolName: aFunction, mcpPattern: aFunction },
    }),
    box: z.object(
      joinsBox ? { emit, joins: text } : { emit, name: folderName, manifestPath: text, runtimeName: aFunction },
    ),
  });
}

async function importHost({ name, adapter: specifier }: HostDescriptor, config: string): Promise<Host> {
  if (specifier === undefined) {
    const builtIn = SHIPPED_HOSTS.all.find((host) => host.name === name);
    if (builtIn) return builtIn;
    throw new Error("it names no adapter, and this hostpack has no such host built in");
  }
  const module = createRequire(config).resolve(specifier);
  const adapter: Partial<HostAdapter> = Object((await import(pathToFileURL(module).href)).default);
  if (adapter.apiVersion !== API_VERSION) {
    throw new Error(`its apiVersion is ${adapter.apiVersion}, and this hostpack takes ${API_VERSION}`);
  }
  const [issue] =
    z.safeParse(adapterShape(isObject(adapter.box) && "joins" in adapter.box), adapter).error?.issues ?? [];
  if (issue) throw new Error(`its ${issue.path.join(".")} is missing or not valid`);
  return toHost(adapter as HostAdapter, module);
}

function clash(host: Host, { name, box = name }: HostDescriptor, known: HostSet): string | undefined {
  if (host.name !== name || host.box !== box) return `it is for the host ${host.name} and the box ${host.box}`;
  if (known.all.includes(host)) return undefined;
  if (known.names.includes(host.name)) return "another adapter has that name";
  const owns = !("joins" in host.adapter.box);
  if (owns && known.boxNames.includes(host.box)) return `another adapter writes the ${host.box} box`;
  const missing = host.boxes.slice(owns ? 1 : 0).find((joined) => !known.boxNames.includes(joined));
  return missing && `it joins the ${missing} box, which no earlier adapter writes`;
}

/** The `known` hosts, and those whose descriptors are in the config's `boxes`. */
export async function loadHosts(
  loading: ConfigLoading,
  configFile: string,
  boxes: unknown,
  known = DEFAULT_HOSTS,
): Promise<HostSet> {
  let hosts = known;
  for (const descriptor of [boxes].flat().filter(isDescriptor)) {
    try {
      const host = await importHost(descriptor, loading.tree.absolute(configFile));
      const fault = clash(host, descriptor, hosts);
      if (fault) throw new Error(fault);
      hosts = hosts.with([host]);
    } catch (thrown) {
      const [cause] = String(Object(thrown).message ?? thrown).split("\n");
      const where = { file: configFile, line: originOf(loading, configFile).lineOf(["boxes"]) };
      const fix = "Check that its package is installed and made for this version of hostpack, or take it out of boxes.";
      loading.diagnostics.push(
        error("adapter-invalid", `The adapter for ${descriptor.name} cannot be used: ${cause}.`, fix, where),
      );
    }
  }
  return hosts;
}
