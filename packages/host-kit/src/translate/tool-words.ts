import { type Agent, emulated, type ToolKind } from "@hostpack/core";
import type { Host } from "../adapter";
import { isToolReference } from "../packing/hooks";
import type { Packing } from "../packing/packing";
import { checkReference } from "../packing/references";
import { ownTool, serverToolName } from "./names";

/** A code block, which may be a sample, or a name such as `Read` before the word "tool". */
const TOOL_PHRASE =
  /^[ \t]*(```+|~~~+).*?^[ \t]*\1|(?<![\w/,] ?[/,] ?|\b(?:and|or) )(`|\*\*|\b)([A-Z]\w+)\2(?= tool\b)/gms;

/** Says "the shell tool" for "the Bash tool". A line that names the host is about that host, and stays. */
export function withPlainToolWords(text: string, { markdown, title }: Host): string {
  const wording = new Map(Object.entries(markdown?.toolWording ?? {}));
  return text.replace(TOOL_PHRASE, (whole, _fence, _mark, name: string | undefined, at: number) => {
    const plain = name && wording.get(name);
    if (!plain) return whole;
    const [rest = ""] = text.slice(at).split("\n", 1);
    return (text.slice(text.lastIndexOf("\n", at) + 1, at) + rest).includes(title) ? whole : plain;
  });
}

/** One entry of a Markdown agent's `tools`, which has the names of the host whose frontmatter that is. */
function writtenTool({ knownHosts, plugin, box, host }: Packing, written: string): string {
  const speaker = knownHosts.find(({ markdown }) => markdown);
  if (!speaker?.markdown) return written;
  const [, name = "", limit = ""] = /^([^(]*)(.*)$/s.exec(written) ?? [];
  const own = ownTool(plugin, speaker, name);
  if (own?.tool && own.tool !== "*") return serverToolName(box, plugin, own.server, own.tool, host);
  if (own) return `the tools of the server ${own.server}`;
  const { tools, toolWording } = speaker.markdown;
  const kind = (Object.keys(tools) as ToolKind[]).find((each) => tools[each]?.includes(name));
  const wording = kind ?? (Object.hasOwn(toolWording, name) ? toolWording[name] : undefined);
  return wording ? `${wording} tools ${limit}`.trim() : written;
}

/** For an agent that a host takes as plain text: a sentence that asks it to keep to its tools, with a blank before it. */
export function toolLimit(packing: Packing, agent: Agent): string {
  const { plugin, box, host } = packing;
  const typed = agent.tools?.map((selector) => {
    if (typeof selector === "string") return `${selector} tools`;
    if (!isToolReference(selector)) return host.mcpToolName("", selector.server, selector.tool ?? "");
    checkReference(packing, selector, agent);
    return box.runtimeName(plugin, selector, host);
  });
  const written = [agent.frontmatter.tools ?? []].flat().flatMap((names) => String(names).split(/,(?![^(]*\))/));
  const tools = [...new Set(typed ?? written.map((name) => writtenTool(packing, name.trim())))].filter(Boolean);
  if (!tools.length || tools.includes("*")) return "";
  packing.report(agent, emulated("the text asks for it, and nothing enforces it"), { option: "tools" });
  return ` Use nothing beyond: ${tools.join(", ")}.`;
}
