import type { HostName, Part, Plugin, Reference, Skill } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import type { Packing } from "./packing";

function namesOf(plugin: Plugin, to: Reference["to"], skill?: Skill): string[] {
  if (to === "file") return skill?.files.map(({ path }) => path) ?? [];
  if (to === "script") return Object.keys(skill?.scripts ?? {});
  return plugin[`${to}s`].map(({ name }) => name);
}

function exists(plugin: Plugin, { to, name }: Reference, skill?: Skill): boolean {
  const isFolderOf = (path: string): boolean => to === "file" && path.startsWith(name.replace(/\/?$/, "/"));
  return namesOf(plugin, to, skill).some((each) => each === name || isFolderOf(each));
}

/** What is wrong with a reference from `from` in the scoped `plugin`, if anything. */
export function referenceProblem(
  { plugin, wholePlugin }: Pick<Packing, "plugin" | "wholePlugin">,
  reference: Reference,
  from: Part,
): [message: string, fix: string] | undefined {
  const { to, name } = reference;
  const skill = from.kind === "skill" ? (from as Skill) : undefined;
  if (exists(plugin, reference, skill) || plugin.unloaded.includes(`${to}:${name}`)) return undefined;
  const message = `The ${from.kind} ${from.name} names the ${to} "${name}"`;
  if (!skill && (to === "file" || to === "script")) {
    return [`${message}, but only a skill has files of its own.`, "Move the text into a skill, or use a bin."];
  }
  if (exists(wholePlugin, reference, skill)) {
    return [
      `${message}, whose hosts option leaves it out of this box.`,
      `Give both the same hosts, or leave the sentence out there with body: ({ box }) => ...`,
    ];
  }
  return [
    `${message}, which does not exist.`,
    didYouMean(name, namesOf(wholePlugin, to, skill)) ?? `Add it, or correct the name.`,
  ];
}

export function checkReference(packing: Packing, reference: Reference, from: Part): void {
  const problem = referenceProblem(packing, reference, from);
  if (problem) packing.error("reference-missing", from.file, ...problem);
}

/** The name that a skill, agent or command has been given in one host's block. */
export function blockName(plugin: Plugin, host: HostName, kind: string, name: string): string | undefined {
  const parts: Record<string, Part[]> = { skill: plugin.skills, agent: plugin.agents, command: plugin.commands };
  return parts[kind]?.find((part) => part.name === name)?.blocks[host]?.name as string | undefined;
}

/** An agent or command from a subfolder, in a box that has no subfolders for them. */
export function flatName(name: string): string {
  return name.replaceAll("/", "-");
}

/** A path as one word of a shell command. */
export function shellWord(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `"${path}"`;
}
