import { DiagnosticError, error, isObject, type JsonObject } from "@hostpack/core";
import { appendToJson, readJson, removeFromJson, replaceInJson } from "@hostpack/text";

/** A catalogue that is edited in place, so that other entries keep their bytes. */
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

  /** Changes a top-level field that is there already. */
  update(key: string, value: unknown): void {
    const present = this.value[key];
    if (present !== undefined && JSON.stringify(present) !== JSON.stringify(value))
      this.text = replaceInJson(this.text, [key], value);
  }

  private indexOf(name: string): number {
    return this.value.plugins.findIndex((entry) => entry?.name === name);
  }

  /** Adds an entry, or updates one and keeps the fields that the marketplace's owner gave it. */
  setEntry(name: string, entry: JsonObject): void {
    const [{ plugins }, index] = [this.value, this.indexOf(name)];
    const merged = { ...plugins[index], ...JSON.parse(JSON.stringify(entry)) };
    if (index !== -1) this.text = replaceInJson(this.text, ["plugins", index], merged);
    else if (plugins.length) this.text = appendToJson(this.text, ["plugins"], entry);
    else this.update("plugins", [entry]);
  }

  removeEntry(name: string): void {
    const index = this.indexOf(name);
    if (index === -1) return;
    if (this.value.plugins.length > 1) this.text = removeFromJson(this.text, ["plugins", index]);
    else this.update("plugins", []);
  }
}
