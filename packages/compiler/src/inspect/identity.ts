import { posix } from "node:path";
import { type Hook, isScopedTo, type Part, partsOf } from "@hostpack/core";
import { SERVER_ENTRY } from "@hostpack/hosts";
import { scriptOf, splitCommands, type Word } from "@hostpack/hosts/found/check/words";
import type { FoundHook } from "@hostpack/hosts/found/model";
import { asObject, asText } from "@hostpack/hosts/found/values";
import { HABITS } from "@hostpack/hosts/habits";
import type { Subject, View } from "./subject";

// Each box spells a part in its own way. These functions tell which spellings are the same part.

export interface Launch {
  command?: string | undefined;
  args?: readonly string[] | undefined;
}

export interface NamedHook {
  found: FoundHook;
  /** The same in every host. */
  key: string;
  name: string;
  event: string;
  /** The author's file, or the hooks file. */
  file: string;
  source?: Hook;
  /** The plugin's own server answers it. */
  resident: boolean;
}

const ROOT_PREFIX = /^(?:\$\{?\w*PLUGIN_ROOT\}?|\.)\//;

/** The author's part behind a file of a box. */
export function sourcePart({ model }: Subject, { tree }: View, file: string): Part | undefined {
  const source = tree.file(file)?.source;
  return model && source ? partsOf(model).find((part) => part.file === source) : undefined;
}

/** The simple commands in a shell line, or the one command that a program and its arguments make. */
export function commandsOf({ command = "", args }: Launch): Word[][] {
  if (!args) return splitCommands(command);
  const words = [command, ...args].map((text) => ({ text, bare: "" }));
  const script =
    /^(?:(?:ba|z)?sh|cmd)(?:\.exe)?$/.test(posix.basename(command)) && /^(?:-l?c|\/c)$/i.test(args[0] ?? "");
  return script ? splitCommands(args.slice(1).join(" ")) : [words];
}

/** The plugin's files that a command names. */
export function namedFiles(launch: Launch, { tree }: View): string[] {
  const paths = commandsOf(launch).flatMap((words) => words.map(({ text }) => text.replace(ROOT_PREFIX, "")));
  return paths.filter((path) => tree.file(path));
}

export function nameHooks(subject: Subject, view: View, hooks: readonly FoundHook[]): NamedHook[] {
  const seen = new Map<string, number>();
  return hooks.map((found) => {
    const event = HABITS[view.host].eventName(found.event);
    const residentName = isResident(found, view) ? asText(asObject(found.value.input)?.hook) : undefined;
    const source = sourceHook(subject, view, found, event, residentName);
    const name = source?.name ?? residentName ?? guessName(found, view);
    const stem = `${event}\0${name}`;
    seen.set(stem, (seen.get(stem) ?? 0) + 1);
    const key = source ? `hook\0${name}` : `hook\0${stem}\0${seen.get(stem)}`;
    return { found, key, name, event, file: source?.file ?? found.file, source, resident: residentName !== undefined };
  });
}

function isResident({ type, value }: FoundHook, { plugin }: View): boolean {
  const server = plugin.servers.find(({ name }) => name === asText(value.server)?.split(":").at(-1));
  return type === "mcp_tool" && server?.args.some((arg) => arg.endsWith(`/${SERVER_ENTRY}`)) === true;
}

function sourceHook(
  subject: Subject,
  view: View,
  found: FoundHook,
  event: string,
  residentName: string | undefined,
): Hook | undefined {
  const bundled = namedFiles(found, view).map((file) => sourcePart(subject, view, file));
  // Boxes rewrite the root variable and the quotes of a command, and leave its other words alone.
  const gist = (command: string): string => command.replace(/\$\{\w+\}|["'\\\s]/g, "");
  return subject.model?.hooks.find(
    (hook) =>
      hook.name === residentName ||
      bundled.includes(hook) ||
      (hook.command !== undefined &&
        hook.event === event &&
        isScopedTo(view.host, hook) &&
        gist(hook.command) === gist(found.command ?? "")),
  );
}

/** A hook has no name of its own, so it goes by its script's. */
function guessName(found: FoundHook, view: View): string {
  if (found.type === "mcp_tool") return asText(found.value.tool) ?? found.type;
  const [first = []] = commandsOf(found);
  const program = namedFiles(found, view).at(-1) ?? scriptOf(first)?.text ?? first[0]?.text;
  return program ? posix.basename(program).replace(/(?<=.)\.\w{1,4}$/, "") : found.type;
}
