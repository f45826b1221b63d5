import { spellHidden } from "@hostpack/core";

/** Markup that `html` has made, and that is therefore not escaped again. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === false || content === undefined) return "";
  return spellHidden(String(content), "\n\t").replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

/** A template whose values are text, whatever they hold. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(strings.map((text, index) => text.replace(/\n\s+/g, "\n") + render(values[index])).join(""));
}
