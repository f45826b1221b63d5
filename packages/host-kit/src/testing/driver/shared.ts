import type { HostEvent, Performance, Refusal, StepContext } from "./driver";
import type { ModelCall, OfferedPart } from "./model";
import type { RawStep } from "./steps";

export const DEFAULT_TASK = "Do your task.";

export function unsupportedStep(reason: string): Refusal {
  return { status: "unsupported", reason };
}

export function notOffered(what: string, offered: readonly string[]): Refusal {
  return {
    status: "not-offered",
    reason: `The model was not offered ${what}. It had: ${offered.join(", ") || "none"}.`,
  };
}

export function isRefusal(value: object | undefined): value is Refusal {
  return value !== undefined && "reason" in value;
}

/** The one match, or the one that belongs to the plugin under test. */
export function pickOne<T extends { name: string; id?: string }>(
  what: string,
  all: readonly T[],
  matches: (item: T) => boolean,
  isPreferred: (item: T) => boolean,
): T | Refusal {
  const label = (item: T): string => item.id ?? item.name;
  const found = all.filter(matches);
  const [first, second] = found.some(isPreferred) ? found.filter(isPreferred) : found;
  if (!first) return notOffered(what, all.map(label));
  if (!second) return first;
  const reason = `More than one thing could be ${what}: ${found.map(label).join(", ")}. Name its plugin or server.`;
  return { status: "not-offered", reason };
}

/** Looks only at plugins' parts, so that a host's own skill of the same name cannot stand in for a missing one. */
export function findPart(
  kind: "skill" | "agent",
  { name, plugin }: { name: string; plugin?: string },
  context: StepContext,
): OfferedPart | Refusal {
  const parts = kind === "skill" ? context.offered.skills : context.offered.agents;
  return pickOne(
    `the ${kind} "${plugin ? `${plugin}:` : ""}${name}"`,
    parts.filter(({ fromPlugin }) => fromPlugin),
    (part) => part.id === name || (part.name === name && (!plugin || !part.plugin || part.plugin === plugin)),
    (part) => part.plugin === context.plugin,
  );
}

/** Reads `plugin:name`, or a bare name. */
export function offeredPart(id: string, listing: string): OfferedPart {
  const colon = id.indexOf(":");
  if (colon < 0) return { name: id, id, fromPlugin: false, listing };
  return { name: id.slice(colon + 1), id, plugin: id.slice(0, colon), fromPlugin: true, listing };
}

export function serversOf(plugin: string | undefined, context: StepContext): string[] | undefined {
  return context.plugins.find(({ name }) => name === plugin)?.servers;
}

export function hasTool(name: string, context: StepContext): boolean {
  return context.offered.tools.some((tool) => tool.name === name);
}

export function* callIfOffered(call: ModelCall, context: StepContext): Performance {
  if (hasTool(call.name, context)) return yield call;
  return notOffered(
    `the tool "${call.name}"`,
    context.offered.tools.map(({ name }) => name),
  );
}

export function rawCall({ name, namespace, input }: RawStep): ModelCall {
  return { name, input, ...(namespace ? { namespace } : {}) };
}

export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The text of a message's content, which every wire format gives as a string or as a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  const blocks = content as { text?: string; encrypted_content?: string; type?: string }[];
  return blocks.map((block) => block.text ?? block.encrypted_content ?? `[${block.type}]`).join("\n");
}

export function eventsOf<T>(events: readonly HostEvent[], type: string): T[] {
  return events.filter((event) => event.type === type) as T[];
}

export function dataLines(chunks: readonly unknown[]): string {
  return chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
}
