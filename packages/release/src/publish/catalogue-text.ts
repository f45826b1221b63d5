import { DiagnosticError, error, isObject, type JsonObject } from "@hostpack/core";
import { readJson } from "@hostpack/text";
import { type ArrayNode, type Node, type ObjectNode, parse } from "@humanwhocodes/momoa";

/** A catalogue that is edited in place, so that every other entry keeps its very bytes. */
export class CatalogueText {
  private readonly mark: string;
  private text: string;

  constructor(data: Uint8Array, file: string) {
    const value = readJson(data, file);
    const text = Buffer.from(data).toString();
    const refuse = (message: string, fix: string): never => {
      throw new DiagnosticError(error("catalogue-invalid", message, fix, { file }));
    };
    if (!Buffer.from(text).equals(data)) refuse("The catalogue is not UTF-8.", "Save it as UTF-8.");
    if (!isObject(value) || !Array.isArray(value.plugins) || typeof value.name !== "string")
      refuse("The catalogue needs a name and a list of plugins.", 'Give it "name" and "plugins", or remove it.');
    this.mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    this.text = text.slice(this.mark.length);
  }

  get data(): Buffer {
    return Buffer.from(this.mark + this.text);
  }

  get value(): JsonObject & { name: string; plugins: JsonObject[] } {
    return JSON.parse(this.text);
  }

  private member(key: string): Node | undefined {
    const { members } = parse(this.text).body as ObjectNode;
    return members.findLast(({ name }) => name.type === "String" && name.value === key)?.value;
  }

  private splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
  }

  /** A line break and the indentation of the line that holds `offset`. */
  private breakAt(offset: number): string {
    const line = this.text.slice(this.text.lastIndexOf("\n", offset) + 1, offset);
    return (this.text.includes("\r\n") ? "\r\n" : "\n") + /^[ \t]*/.exec(line)?.[0];
  }

  private get indent(): string {
    return /\n([ \t]+)/.exec(this.text)?.[1] ?? "  ";
  }

  private format(value: unknown, lineBreak: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll("\n", lineBreak);
  }

  private replace({ loc }: Node, value: unknown): void {
    this.splice(loc.start.offset, loc.end.offset, this.format(value, this.breakAt(loc.start.offset)));
  }

  /** Changes a top-level field that is there already. */
  update(key: string, value: unknown): void {
    const node = this.member(key);
    if (node && JSON.stringify(this.value[key]) !== JSON.stringify(value)) this.replace(node, value);
  }

  private find(name: string): { list: ArrayNode; index: number } {
    const index = this.value.plugins.findIndex((entry) => entry?.name === name);
    return { list: this.member("plugins") as ArrayNode, index };
  }

  /** Adds an entry, or updates one and keeps the fields that the marketplace's owner gave it. */
  setEntry(name: string, entry: JsonObject): void {
    const { list, index } = this.find(name);
    const [existing, last] = [list.elements[index], list.elements.at(-1)];
    if (existing) this.replace(existing, { ...this.value.plugins[index], ...JSON.parse(JSON.stringify(entry)) });
    else if (!last) this.replace(list, [entry]);
    else {
      const lineBreak = this.breakAt(last.loc.start.offset);
      this.splice(last.loc.end.offset, last.loc.end.offset, `,${lineBreak}${this.format(entry, lineBreak)}`);
    }
  }

  removeEntry(name: string): void {
    const { list, index } = this.find(name);
    const [previous, entry, next] = [list.elements[index - 1], list.elements[index], list.elements[index + 1]];
    if (!entry) return;
    if (previous) this.splice(previous.loc.end.offset, entry.loc.end.offset, "");
    else if (next) this.splice(entry.loc.start.offset, next.loc.start.offset, "");
    else this.replace(list, []);
  }
}
