import { isDeepStrictEqual } from "node:util";
import { type BoxName, type JsonObject, type McpServer, note, warning } from "@hostpack/core";
import { pluginPaths } from "@hostpack/host-kit";
import type { FoundServer } from "@hostpack/host-kit/read";
import { declaredParts, pruned, splitBlock, type TypedServer } from "@hostpack/host-kit/read";
import * as z from "zod/mini";
import { BUILT_IN_HOSTS } from "../hosts";
import { pluginOptions } from "../load/option-schemas";
import { CONFIG_FILE, type Draft } from "./draft";
import { markdownSpeaker } from "./host-words";
import { importerOf, ownerOf } from "./layouts";
import { filesReachedFrom } from "./reached-files";

function addNative(draft: Draft, box: BoxName, name: string, entry: JsonObject): string {
  const { path, head } = importerOf(box).serversFile;
  draft.overlay(box, path, { ...head, mcpServers: { [name]: entry } });
  return `native/${box}/${path}`;
}

function typedServer(draft: Draft, box: BoxName, found: FoundServer): TypedServer | undefined {
  const typed = importerOf(box).server(found, (path) => draft.tree.has(path));
  const config = { name: "plugin", description: "Any", mcpServers: { [found.name]: typed?.server } };
  return typed && z.safeParse(pluginOptions(BUILT_IN_HOSTS), config).success ? typed : undefined;
}

function serverFiles(server: McpServer): string[] {
  const words = server.url === undefined ? [server.command, ...(server.args ?? [])] : [];
  return words.flatMap((word) => pluginPaths(`"${word}"`));
}

function missingFile(draft: Draft, box: BoxName, server: McpServer): string | undefined {
  const path = serverFiles(server).find((each) => !draft.ships(box, each));
  return path && `it names ${path}, which is not in the box`;
}

/** Layouts differ in where they start a server, without its author's choice. */
function startsAlike(...servers: [McpServer | undefined, McpServer]): boolean {
  const [a, b] = servers.map((server) => JSON.stringify({ ...server, cwd: undefined }));
  return a === b;
}

/** Its first host sets a variable for the plugin's root, and the server's own files may read that. */
function withRootVariable(draft: Draft, server: McpServer): McpServer {
  const name = markdownSpeaker(draft)?.markdown?.folders.root;
  if (!name || server.url !== undefined) return server;
  const files = filesReachedFrom(draft.tree, serverFiles(server));
  if (!files.some(({ data }) => Buffer.from(data).includes(name))) return server;
  return { ...server, env: { [name]: "${PLUGIN_ROOT}", ...server.env } };
}

/** The entry for the config, if the server has a typed form. `entries` holds it as each layout has it. */
function importServer(draft: Draft, name: string, entries: Map<BoxName, FoundServer>): JsonObject | undefined {
  const [home, found] = [...entries][0] as [BoxName, FoundServer];
  const typed = found.dropped ? undefined : typedServer(draft, home, found);
  if (!typed || missingFile(draft, home, typed.server)) {
    const [file] = [...entries].map(([box, { value }]) => addNative(draft, box, name, value));
    const cause = found.dropped
      ? `its host skips it because ${found.dropped}`
      : found.url === ""
        ? "its url is empty"
        : ((typed && missingFile(draft, home, typed.server)) ?? "mcpServers cannot express it");
    const message = `The server ${name} was kept as it is, for its original layout only: ${cause}.`;
    const fix = "For the other hosts, give it an https URL or a command under mcpServers in the config.";
    draft.diagnostics.push(
      warning("import-scoped", message, fix, { file, boxes: draft.layouts.filter((box) => !entries.has(box)) }),
    );
    return undefined;
  }

  const blocks: JsonObject = {};
  const boxes = draft.boxesFor([...entries.keys()]).filter((box) => {
    if (draft.twinHas(box, "servers")) return false;
    const own = entries.get(box);
    const isSameEntry = !own || isDeepStrictEqual(own.value, found.value);
    const theirs = box === home ? typed : own && typedServer(draft, box, own);
    const fault =
      box === home
        ? undefined
        : !isSameEntry && !startsAlike(theirs?.server, typed.server)
          ? "this layout starts it another way"
          : (typed.bound ?? importerOf(box).serverFault(typed.server) ?? missingFile(draft, box, typed.server));
    if (fault && own) addNative(draft, box, name, own.value);
    else if (fault) {
      const fix =
        "Use passEnv, bearerTokenEnv or ${PLUGIN_ROOT} if one of them fits, then add this host to the server's hosts.";
      const where = { file: CONFIG_FILE, boxes: [box] };
      draft.diagnostics.push(warning("import-scoped", `The server ${name} is left out here: ${fault}.`, fix, where));
    } else if (theirs) {
      const [block, rest] = splitBlock(BUILT_IN_HOSTS.host(ownerOf(box)).blocks?.mcpServer, theirs.rest);
      blocks[ownerOf(box)] = pruned(block);
      if (Object.keys(rest).length) addNative(draft, box, name, rest);
    }
    return !fault;
  });
  const others = boxes.filter((box) => !entries.has(box));
  if (others.length && Object.keys(typed.rest).length) {
    const message = `In this box the server ${name} lacks ${Object.keys(typed.rest).join(", ")}, which only its original layout supports.`;
    const fix = "If it cannot work that way, scope it with hosts.";
    draft.diagnostics.push(note("import-scoped", message, fix, { file: CONFIG_FILE, boxes: others }));
  }
  if (others.length && typed.server.url === undefined && !typed.server.cwd && !typed.bound) {
    const message = `The server ${name} started in the plugin's folder, and some hosts make the project its working folder.`;
    const fix = "If it opens the plugin's files by relative paths, make it find them from its own file.";
    draft.diagnostics.push(note("import-adapted", message, fix, { file: CONFIG_FILE, boxes: others }));
  }
  return {
    ...(withRootVariable(draft, typed.server) as object),
    hosts: boxes.length < draft.layouts.length ? boxes.map(ownerOf) : undefined,
    ...blocks,
  };
}

/** `mcpServers` for the config. A server goes to each box in which it can work. */
export function importServers(draft: Draft): JsonObject | undefined {
  const byName = new Map<string, Map<BoxName, FoundServer>>();
  for (const box of draft.homes) {
    const reading = draft.readingOf(box);
    for (const server of reading ? declaredParts(reading).servers : []) {
      byName.set(server.name, (byName.get(server.name) ?? new Map()).set(box, server));
    }
  }
  return pruned(Object.fromEntries([...byName].map(([name, entries]) => [name, importServer(draft, name, entries)])));
}
