import { DiagnosticError, error, isObject, type JsonObject } from "@hostpack/core";
import { type JsonNode, jsonChild, jsonTree, readJson } from "@hostpack/text";

const endOf = ({ offset, length }: JsonNode): number => offset + length;

/** A catalogue that is edited in place, so that other entries keep their bytes. jsonc-parser's `modify` reformats them. */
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

  private splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
  }

  /** A line break and the indentation of the line that holds `offset`. */
  private breakAt(offset: number): string {
    const line = this.text.slice(this.text.lastIndexOf("\n", offset) + 1, offset);
    return (this.text.includes("\r\n") ? "\r\n" : "\n") + /^[ \t]*/.exec(line)?.[0];
  }

  private format(value: unknown, lineBreak: string): string {
    return JSON.stringify(value, null, /\n([ \t]+)/.exec(this.text)?.[1] ?? "  ").replaceAll("\n", lineBreak);
  }

  private replace(node: JsonNode, value: unknown): void {
    this.splice(node.offset, endOf(node), this.format(value, this.breakAt(node.offset)));
  }

  /** Changes a top-level field that is there already. */
  update(key: string, value: unknown): void {
    const node = jsonChild(jsonTree(this.text), key);
    if (node && JSON.stringify(this.value[key]) !== JSON.stringify(value)) this.replace(node, value);
  }

  private find(name: string): { entries: JsonNode[]; index: number } {
    const index = this.value.plugins.findIndex((entry) => entry?.name === name);
    return { entries: jsonChild(jsonTree(this.text), "plugins")?.children ?? [], index };
  }

  /** Adds an entry, or updates one and keeps the fields that the marketplace's owner gave it. */
  setEntry(name: string, entry: JsonObject): void {
    const { entries, index } = this.find(name);
    const [existing, last] = [entries[index], entries.at(-1)];
    if (existing) this.replace(existing, { ...this.value.plugins[index], ...JSON.parse(JSON.stringify(entry)) });
    else if (!last) this.update("plugins", [entry]);
    else {
      const lineBreak = this.breakAt(last.offset);
      this.splice(endOf(last), endOf(last), `,${lineBreak}${this.format(entry, lineBreak)}`);
    }
  }

  removeEntry(name: string): void {
    const { entries, index } = this.find(name);
    const [previous, entry, next] = [entries[index - 1], entries[index], entries[index + 1]];
    if (!entry) return;
    if (previous) this.splice(endOf(previous), endOf(entry), "");
    else if (next) this.splice(entry.offset, next.offset, "");
    else this.update("plugins", []);
  }
}
