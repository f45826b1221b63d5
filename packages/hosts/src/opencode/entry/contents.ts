import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Environment, HOME_DATA_FOLDER } from "@hostpack/core";
import type { EntryBox } from "@hostpack/host-kit/runtime";
import { AS_BUN, bunFlags, withNode } from "../as-node";
import {
  ARGUMENT_SLOT,
  type BoxContents,
  type ListedPart,
  NO_QUESTIONS_VARIABLE,
  PROJECT_VARIABLE,
  ROOT_SLOT,
  SERVERS_FILE,
} from "../layout";

export type Box = EntryBox<BoxContents>;

type Texts = Record<string, string>;

/** The form that both versions take. */
export type ServerConfig =
  { type: "local"; command: string[]; environment: Texts } | { type: "remote"; url: string; headers: Texts };

export function dataFolder({ plugin }: Box): string {
  return join(homedir(), HOME_DATA_FOLDER, plugin);
}

/** The text of one of the box's Markdown files, without its frontmatter. */
export function bodyOf({ root }: Box, file: string): string {
  const text = readFileSync(join(root, file), "utf8").replace(/^---\r?\n.*?\n---\r?\n/s, "");
  return text.trim().split(ROOT_SLOT).join(root.replaceAll("\\", "/"));
}

/** Only the user may start such a skill, and version 1 would offer any skill to the model. */
export function commandsOf({ data }: Box): ListedPart[] {
  return [...data.commands, ...data.skills.filter(({ invocation }) => invocation === "user")];
}

/** What the model gets for a prompt that starts with one of the plugin's commands. Nothing for any other prompt. */
export function expandCommand(box: Box, prompt: string): string | undefined {
  const [, id, given = ""] = /^\/(\S+)\s*(.*)$/s.exec(prompt.trim()) ?? [];
  const command = commandsOf(box).find((each) => each.id === id);
  if (!command) return undefined;
  const { file } = command;
  const body = bodyOf(box, file);
  const words = [...given.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  const filled = body.replace(ARGUMENT_SLOT, (_slot, index?: string) => (index ? (words[Number(index)] ?? "") : given));
  const folder = file.startsWith("skills/") && `Base directory for this skill: ${dirname(join(box.root, file))}`;
  return [filled, folder, filled === body && given].filter(Boolean).join("\n\n");
}

/** Whether one of `names`, which may end in `*`, stands for this tool. */
export function isAmong(names: readonly string[], tool: string): boolean {
  return names.some((name) => (name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : name === tool));
}

export function mayUse({ data }: Box, agent: string | undefined, tool: string): boolean {
  const tools = data.agents.find(({ id }) => id === agent)?.tools;
  return !tools || isAmong(tools, tool);
}

/** On a machine without Node: the variables that put the box's stand-in on the PATH of a process with `own`. */
export function nodeFor({ root }: Box, own: Environment = {}): Texts {
  return withNode(root, process.execPath, { ...process.env, ...own });
}

/** `variables` are for the plugin's own server. */
export function serversOf(box: Box, project: string, variables: Texts): [name: string, config: ServerConfig][] {
  const { root, data } = box;
  if (!data.hasServers) return [];
  const values: NodeJS.ProcessEnv = {
    ...process.env,
    PLUGIN_ROOT: root,
    PLUGIN_DATA: dataFolder(box),
  };
  const fill = (text: string): string =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_whole, name: string, fallback = "") => values[name] || fallback);
  const fillAll = (texts: Texts = {}): Texts =>
    Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, fill(text)]));
  type Entry = { command: string; args?: string[]; env?: Texts; url?: string; headers?: Texts };
  const entries: Record<string, Entry> = JSON.parse(readFileSync(join(root, SERVERS_FILE), "utf8")).mcpServers;

  return Object.entries(entries).map(([name, { command, args = [], env, url, headers }]) => {
    if (url) return [name, { type: "remote", url: fill(url), headers: fillAll(headers) }];
    const environment = fillAll(env);
    Object.assign(environment, nodeFor(box, environment));
    const isOwn = name === data.server?.name;
    if (isOwn)
      Object.assign(environment, AS_BUN, variables, { [PROJECT_VARIABLE]: project, [NO_QUESTIONS_VARIABLE]: "1" });
    const program = isOwn ? [process.execPath, ...bunFlags(root)] : [fill(command)];
    return [name, { type: "local", command: [...program, ...args.map(fill)], environment }];
  });
}
