import type { ContextCost, ContextItem, HostView, InstallPlace, SkillEntry } from "@hostpack/host-kit/read";
import { sum } from "@hostpack/host-kit/read";
import { facts } from "../facts";

/** The listing gives each skill's whole path. */
const USUAL_PLACE: InstallPlace = { home: "/Users/someone/.pi/agent", marketplace: "github.com/owner/repository" };
const ENTITIES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };

function element(tag: string, text: string): string {
  return `    <${tag}>${text.replace(/[&<>"']/g, (mark) => `&${ENTITIES[mark]};`)}</${tag}>\n`;
}

function entriesOf(plugin: HostView, folder: string): SkillEntry[] {
  return plugin.skills
    .filter(({ modelInvocable }) => modelInvocable)
    .map(({ name, description = "", file }) => {
      const fields = element("name", name) + element("description", description);
      const text = `  <skill>\n${fields}${element("location", `${folder}/${file}`)}  </skill>`;
      return { kind: "skill", name, id: name, file, text, plugin: plugin.name, fate: "listed" };
    });
}

/** Pi 1.10.0 lists every skill in full, and sends every tool's schema with each request. */
export const piContextCost: ContextCost = {
  budgets: [],
  showsDescriptions: true,
  idOf: (_plugin, kind, name) => (kind === "command" ? `/${name}` : name),
  skills(plugins, budget, { home, marketplace } = USUAL_PLACE) {
    const entries = plugins.flatMap((plugin) => entriesOf(plugin, `${home}/git/${marketplace}`));
    return { budget, entries, needed: sum(entries.map(({ text }) => text.length)) };
  },
  rest(plugin, servers) {
    const standing = servers.flatMap(({ name: server, file, instructions, tools }): ContextItem[] => [
      ...(instructions ? [{ kind: "server" as const, name: server, id: server, file, text: instructions }] : []),
      ...tools.map(({ name, description, inputSchema: parameters }) => {
        const id = facts.mcpToolName(plugin.name, server, name);
        return { kind: "tool" as const, name, id, file, text: JSON.stringify({ name: id, description, parameters }) };
      }),
    ]);
    const onDemand = (["skill", "command"] as const).flatMap((kind) =>
      plugin[`${kind}s`].map(({ name, file, body }) => ({
        ...{ kind, name, file, text: body },
        id: piContextCost.idOf(plugin, kind, name),
      })),
    );
    const rules = plugin.rules.map(
      ({ name, file, body }): ContextItem => ({ kind: "rule", name, id: name, file, text: body.trim() }),
    );
    return { standing: [...standing, ...rules], onDemand };
  },
};
