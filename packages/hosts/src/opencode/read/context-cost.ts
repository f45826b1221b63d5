import { type ContextCost, type ContextItem, type HostView, type SkillEntry, sum } from "@hostpack/host-kit/read";
import { facts } from "../facts";

const idOf: ContextCost["idOf"] = (plugin, kind, name) =>
  kind === "server" ? name : `${kind === "command" ? "/" : ""}${plugin.name}:${name}`;

function entriesOf(plugin: HostView, folder: string): SkillEntry[] {
  return plugin.skills
    .filter(({ modelInvocable }) => modelInvocable)
    .map(({ name, description = "", file }) => {
      const id = idOf(plugin, "skill", name);
      const fields = Object.entries({ name: id, description, location: `${folder}/${file}` });
      const text = `  <skill>\n${fields.map(([tag, value]) => `    <${tag}>${value}</${tag}>\n`).join("")}  </skill>`;
      return { kind: "skill", name, id, file, text, plugin: plugin.name, fate: "listed" };
    });
}

/** OpenCode 1.19.5 lists every skill in full, and sends every tool's schema with each request. */
export const contextCost: ContextCost = {
  budgets: [],
  showsDescriptions: true,
  idOf,
  skills(plugins, budget, place) {
    const home = place?.home ?? "~/.cache/opencode/packages";
    const entries = plugins.flatMap((plugin) => entriesOf(plugin, `${home}/${plugin.name}`));
    return { budget, entries, needed: sum(entries.map(({ text }) => text.length)) };
  },
  rest(plugin, servers) {
    const standing = plugin.rules.map(
      ({ name, file, body }): ContextItem => ({ kind: "rule", name, id: name, file, text: body.trim() }),
    );
    const onDemand: ContextItem[] = [];
    for (const kind of ["skill", "command", "agent"] as const) {
      for (const { name, file, description, body } of plugin[`${kind}s`]) {
        const part = { kind, name, file, id: idOf(plugin, kind, name) };
        if (kind === "agent") standing.push({ ...part, text: `- ${part.id}: ${description}` });
        onDemand.push({ ...part, text: body });
      }
    }
    for (const { name: server, file, instructions, tools } of servers) {
      const text = instructions?.replace(/^/gm, "    ");
      if (text) standing.push({ kind: "server", name: server, id: server, file, text });
      for (const { name, description, inputSchema } of tools) {
        const parameters = { properties: {}, ...Object(inputSchema), additionalProperties: false };
        const id = facts.mcpToolName(plugin.name, server, name);
        standing.push({ kind: "tool", name, id, file, text: JSON.stringify({ name: id, description, parameters }) });
      }
    }
    return { standing, onDemand };
  },
};
