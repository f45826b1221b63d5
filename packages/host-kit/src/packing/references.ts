import { type HostName, type Part, type Plugin, partsOf, type Reference, type Skill } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import { scriptsOf } from "./commands";
import type { Packing } from "./packing";

function namesOf(plugin: Plugin, to: Reference["to"], skill?: Skill): string[] {
  if (to === "file") return skill?.files.map(({ path }) => path) ?? [];
  if (to === "script") return [...scriptsOf(skill).keys()];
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
  const script = to === "script" ? scriptsOf(skill).get(name) : undefined;
  if (script && !script.interpreter) {
    const fix = "Start it with a shebang such as #!/usr/bin/env python3, or name it with ref.file.";
    return [`The skill ${from.name} names the script "${name}", and nothing says what runs it.`, fix];
  }
  if (exists(plugin, reference, skill) || plugin.unloaded.includes(`${to}:${name}`)) return undefined;
  const message = `The ${from.kind} ${from.name} names the ${to} "${name}"`;
  if (!skill && (to === "file" || to === "script")) {
    return [`${message}, but only a skill has files of its own.`, "Move the text into a skill, or use a bin."];
  }
  if (exists(wholePlugin, reference, skill)) {
    if (partsOf(wholePlugin).some((part) => part.kind === to && part.name === name && !part.hosts))
      return [`${message}, and this box holds no ${to}s.`, `Reword it, or scope the ${from.kind} with hosts: [...].`];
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
  const { plugin, host } = packing;
  const named = reference.to === "skill" ? plugin.skills.find(({ name }) => name === reference.name) : undefined;
  if (named?.invocation !== "user" || named.file === from.file || !host.hidesUserSkills) return;
  const message = `The ${from.kind} ${from.name} names the skill ${named.name}, which only the user may start, so the model cannot load it in ${host.title}.`;
  const fix = `Remove invocation: "user" from ${named.name}. If the text only has the model tell the user of it, ignore this code in the config.`;
  packing.warn("reference-user-only", from.file, message, fix);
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
