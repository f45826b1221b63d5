import type { FileTree, FoundHook, FoundServer, HostView, Place } from "@hostpack/host-kit/read";
import { atMember, insidePath, splitCommands } from "@hostpack/host-kit/read";

/** A hook or a local server, with the files of the plugin that its command names. */
export interface Launched {
  /** Opens a sentence: "The Stop hook". */
  subject: string;
  place: Place;
  hook?: FoundHook;
  server?: FoundServer;
  /** The command and its arguments, joined. */
  line: string;
  scripts: { path: string; text: string }[];
}

const FROM_PLUGIN = /^\$\{?\w*(?:PLUGIN_ROOT|extensionPath)[^/]*\//;
/** A larger file is a bundle, in which a pattern would find what never runs. */
const LARGEST_SCRIPT = 100_000;

export function scriptText(tree: FileTree, path: string): string {
  const data = tree.file(path)?.data;
  return !data || data.length > LARGEST_SCRIPT || data.includes(0) ? "" : new TextDecoder().decode(data);
}

function withScripts(
  command: string,
  args: readonly string[] | undefined,
  tree: FileTree,
): Pick<Launched, "line" | "scripts"> {
  const words = args ? [command, ...args] : splitCommands(command).flatMap((each) => each.map(({ text }) => text));
  const paths = words.flatMap((word) => (word.includes("/") && insidePath(word.replace(FROM_PLUGIN, ""))) || []);
  return {
    line: [command, ...(args ?? [])].join(" "),
    scripts: [...new Set(paths)]
      .filter((path) => tree.file(path))
      .map((path) => ({ path, text: scriptText(tree, path) })),
  };
}

export function launchedBy({ hooks, servers }: HostView, tree: FileTree): Launched[] {
  const ofHooks = hooks.flatMap((hook): Launched[] => {
    const { event, type, command, args } = hook;
    if (type !== "command" || !command) return [];
    return [
      { subject: `The ${event} hook`, place: atMember(hook, "command"), hook, ...withScripts(command, args, tree) },
    ];
  });
  const ofServers = servers.flatMap((server): Launched[] => {
    const { name, command, args, file, path } = server;
    if (!command) return [];
    return [{ subject: `The server "${name}"`, place: { file, path }, server, ...withScripts(command, args, tree) }];
  });
  return [...ofHooks, ...ofServers];
}
