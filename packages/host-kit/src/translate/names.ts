import type { Plugin, Reference } from "@hostpack/core";
import type { Host } from "../adapter";
import type { LoadedBox } from "../box";

/** Every word that may be a name: with colons, dots and hyphens inside it, and perhaps a slash before it. */
const WORD = /(?<![\w./:$@-])(\/?)(\w+(?:[:.-]+\w+)*)/g;

/** A tool of any of the plugin's servers, as `host` calls it. With no host, in words that suit every reader of the box. */
export function serverToolName(box: LoadedBox, plugin: Plugin, server: string, tool: string, host?: Host): string {
  const reference: Reference = { kind: "reference", to: "tool", name: tool };
  return box.runtimeName({ ...plugin, server: { name: server } }, reference, host);
}

/** The server and the tool behind `speaker`'s name for one of the plugin's own tools. The tool is empty for a whole server. */
export function ownTool(plugin: Plugin, speaker: Host, word: string): { server: string; tool: string } | undefined {
  const servers = [...Object.keys(plugin.mcpServers), ...(plugin.tools.length ? [plugin.server.name] : [])];
  for (const server of servers.sort((a, b) => b.length - a.length)) {
    const prefix = speaker.mcpToolName(plugin.name, server, "");
    if (word.startsWith(prefix) || `${word}__` === prefix) return { server, tool: word.slice(prefix.length) };
  }
  return undefined;
}

/** The names that the plugin's parts have for `speaker`, each with its name in the box, and what a user types there. */
function partNames(plugin: Plugin, box: LoadedBox, speaker: Host): Map<string, { bare: string; typed: string }> {
  const names = new Map<string, { bare: string; typed: string }>();
  // Of two parts with one name, the later is the one that the speaker picks.
  for (const { kind, name, blocks } of [...plugin.agents, ...plugin.commands, ...plugin.skills]) {
    const reference: Reference = { kind: "reference", to: kind, name };
    const spelt = box.runtimeName(plugin, reference, box.readers[0]);
    const bare = spelt.replace(/^[/$]/, "");
    const typed = bare === spelt ? `${box.skillSigil ?? "/"}${bare}` : spelt;
    for (const written of [name, blocks[speaker.name]?.name]) {
      const key = typeof written === "string" && speaker.markdown?.partName(plugin, { ...reference, name: written });
      if (key) names.set(key, { bare, typed });
    }
  }
  return names;
}

/** Respells the plugin's own skills, agents, commands and tools. `isShared` is for text that every reader of the box reads. */
export function nameTranslator(
  plugin: Plugin,
  box: LoadedBox,
  speaker: Host,
): (text: string, isShared: boolean) => string {
  const parts = partNames(plugin, box, speaker);
  return (text, isShared) =>
    text.replace(WORD, (whole, slash: string, word: string) => {
      const part = parts.get(word);
      if (part) return slash ? part.typed : part.bare;
      const own = slash ? undefined : ownTool(plugin, speaker, word);
      if (!own) return whole;
      const [owner] = box.readers;
      // With no tool after it, the name is the start of a pattern.
      if (!own.tool) return owner.mcpToolName(plugin.name, own.server, "");
      return serverToolName(box, plugin, own.server, own.tool, isShared && box.readers.length > 1 ? undefined : owner);
    });
}
