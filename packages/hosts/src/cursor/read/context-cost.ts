import type { ContextCost, ContextItem, FoundMarkdown, SkillEntry } from "@hostpack/host-kit/read";
import { isTrue, sum } from "@hostpack/host-kit/read";
import { serverName } from "../layout";

function item<Kind extends ContextItem["kind"]>(kind: Kind, { name, file }: FoundMarkdown, text: string) {
  return { kind, name, id: name, file, text };
}

const entryOf = ({ name, description = "" }: FoundMarkdown): string => `${name}: ${description}`;

/** Cursor's service words the request, so these are the plugin's own texts as the client hands them over, with no limit known. */
export const cursorContextCost: ContextCost = {
  budgets: [],
  showsDescriptions: true,
  idOf: (plugin, kind, name) => (kind === "server" ? serverName(plugin.name, name) : name),
  skills(plugins, budget) {
    const entries = plugins.flatMap(({ name: plugin, skills }) =>
      skills
        .filter(({ modelInvocable }) => modelInvocable)
        .map((skill): SkillEntry => ({ ...item("skill", skill, entryOf(skill)), plugin, fate: "listed" })),
    );
    return { budget, entries, needed: sum(entries.map(({ text }) => text.length)) };
  },
  rest({ name: plugin, skills, commands, agents, rules }, servers) {
    const isAlways = ({ frontmatter }: FoundMarkdown): boolean => isTrue(frontmatter.alwaysApply);
    const served = servers.flatMap(({ name: server, file, instructions, tools }): ContextItem[] => [
      ...(instructions
        ? [{ kind: "server" as const, name: server, id: serverName(plugin, server), file, text: instructions }]
        : []),
      ...tools.map(({ name, description, inputSchema }): ContextItem => {
        return { kind: "tool", name, id: name, file, text: JSON.stringify({ name, description, inputSchema }) };
      }),
    ]);
    return {
      standing: [
        ...agents.map((agent) => item("agent", agent, entryOf(agent))),
        ...rules.filter(isAlways).map((rule) => item("rule", rule, rule.body.trim())),
        ...served,
      ],
      onDemand: [
        ...skills.map((skill) => item("skill", skill, skill.body)),
        ...commands.map((command) => item("command", command, command.body)),
        ...agents.map((agent) => item("agent", agent, agent.body)),
        ...rules.filter((rule) => !isAlways(rule)).map((rule) => item("rule", rule, rule.body.trim())),
      ],
    };
  },
};
