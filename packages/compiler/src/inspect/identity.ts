import { posix } from "node:path";
import { type Hook, originsAt, type Part, partsOf } from "@hostpack/core";
import { SERVER_ENTRY } from "@hostpack/host-kit";
import type { FoundHook } from "@hostpack/host-kit/read";
import { asObject, asText, scriptOf, splitCommands, type Word } from "@hostpack/host-kit/read";
import type { InspectedSubject, View } from "./subject";

// Each box spells a part in its own way. These functions tell which spellings are the same part.

export interface CommandLine {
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
export function sourcePart({ model }: InspectedSubject, { tree }: View, file: string): Part | undefined {
  const source = tree.file(file)?.source;
  return model && source ? partsOf(model).find((part) => part.file === source) : undefined;
}

/** The simple commands in a shell line, or the one command that a program and its arguments make. */
export function commandsOf({ command = "", args }: CommandLine): Word[][] {
  if (!args) return splitCommands(command);
  const words = [command, ...args].map((text) => ({ text, bare: "" }));
  const script =
    /^(?:(?:ba|z)?sh|cmd)(?:\.exe)?$/.test(posix.basename(command)) && /^(?:-l?c|\/c)$/i.test(args[0] ?? "");
  return script ? splitCommands(args.slice(1).join(" ")) : [words];
}

/** The plugin's files that a command names. */
export function namedFiles(launch: CommandLine, { tree }: View): string[] {
  const paths = commandsOf(launch).flatMap((words) => words.map(({ text }) => text.replace(ROOT_PREFIX, "")));
  return paths.filter((path) => tree.file(path));
}

export function nameHooks(subject: InspectedSubject, view: View, hooks: readonly FoundHook[]): NamedHook[] {
  const seen = new Map<string, number>();
  return hooks.flatMap((found) => {
    const event = view.host.eventName?.(found.event) ?? found.event;
    const residentName = isResident(found, view) ? asText(asObject(found.value.input)?.hook) : undefined;
    const common = { found, event, resident: residentName !== undefined };
    // One entry may run several hooks.
    const sources = originsAt(view.tree.file(found.file), found.path).flatMap(
      (origin) => subject.model?.hooks.find(({ name }) => name === origin.name) ?? [],
    );
    if (sources.length)
      return sources.map(
        (source): NamedHook => ({
          ...common,
          key: `hook\0${source.name}`,
          name: source.name,
          file: source.file,
          source,
        }),
      );
    const name = residentName ?? guessName(found, view);
    const stem = `${event}\0${name}`;
    seen.set(stem, (seen.get(stem) ?? 0) + 1);
    return [{ ...common, key: `hook\0${stem}\0${seen.get(stem)}`, name, file: found.file }];
  });
}

function isResident({ type, value }: FoundHook, { plugin }: View): boolean {
  const server = plugin.servers.find(({ name }) => name === asText(value.server)?.split(":").at(-1));
  return type === "mcp_tool" && server?.args.some((arg) => arg.endsWith(`/${SERVER_ENTRY}`)) === true;
}

/** A hook has no name of its own, so it goes by its script's. */
function guessName(found: FoundHook, view: View): string {
  if (found.type === "mcp_tool") return asText(found.value.tool) ?? found.type;
  const [first = []] = commandsOf(found);
  const program = namedFiles(found, view).at(-1) ?? scriptOf(first)?.text ?? first[0]?.text;
  return program ? posix.basename(program).replace(/(?<=.)\.\w{1,4}$/, "") : found.type;
}
