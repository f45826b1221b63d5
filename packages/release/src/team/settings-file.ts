import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { DiagnosticError, error, isObject, type JsonObject } from "@hostpack/core";
import type { SettingsEntry } from "@hostpack/host-kit";
import { formatOf, type SettingsFormat } from "./formats";

const BOM = "\uFEFF";
const LARGEST = 1024 * 1024;

/** Where a path leads, even if its last steps do not exist yet. */
function realPath(target: string): string {
  if (fs.lstatSync(target, { throwIfNoEntry: false })) return fs.realpathSync.native(target);
  return path.join(realPath(path.dirname(target)), path.basename(target));
}

/** One host's settings in a repository. Edits stay in memory until `save`. */
export class SettingsFile {
  readonly hasMark: boolean;
  text: string;
  private readonly saved: string;
  private readonly format: SettingsFormat;
  private readonly real: string;

  /** `root` is a real path, and `file` is relative to it. */
  constructor(
    private readonly root: string,
    readonly file: string,
  ) {
    this.real = realPath(path.join(root, file));
    if (!this.real.startsWith(path.join(root, path.sep)))
      this.refuse(`A link leads out of the repository, to ${this.real}.`, "Put a file of its own in the link's place.");
    if ((fs.statSync(this.real, { throwIfNoEntry: false })?.size ?? 0) > LARGEST)
      this.refuse("The file is larger than 1 MB.", "Add the plugin to it by hand.");
    const data = fs.existsSync(this.real) ? fs.readFileSync(this.real) : Buffer.alloc(0);
    if (!isUtf8(data) || data.includes(0))
      this.refuse("The file is not UTF-8, which hosts expect.", "Save it as UTF-8.");
    this.hasMark = data.toString().startsWith(BOM);
    this.saved = this.text = data.toString().slice(this.hasMark ? 1 : 0);
    this.format = formatOf(file);
  }

  private refuse(message: string, fix: string): never {
    throw new DiagnosticError(error("settings-invalid", message, fix, { file: this.file }));
  }

  get settings(): JsonObject {
    const value = this.format.read(this.text, this.file);
    if (value === undefined) return {};
    return isObject(value) ? (value as JsonObject) : this.refuse("The file holds no object.", "Write {} there.");
  }

  /** The keys or indexes of the entry's section, each with its value. */
  private section({ section, place }: SettingsEntry): [string | number, unknown][] {
    const [value, isList] = [this.settings[section], typeof place !== "string"];
    if (value === undefined) return [];
    if (isList && Array.isArray(value)) return [...value.entries()];
    if (!isList && isObject(value)) return Object.entries(value);
    return this.refuse(`"${section}" is not ${isList ? "a list" : "a table of keys"}.`, "Mend it, or remove it.");
  }

  private find(entry: SettingsEntry): [string | number, unknown] | undefined {
    const { place } = entry;
    return this.section(entry).find(([key, value]) => (typeof place === "string" ? key === place : place(value)));
  }

  /** What the owner has put in the entry's way, as text. */
  obstacle(entry: SettingsEntry): string | undefined {
    const own = this.find(entry);
    const found = own ?? this.section(entry).find(([, item]) => entry.clashesWith?.(item));
    if (!found || (own && entry.accepts(own[1]))) return undefined;
    const value = JSON.stringify(found[1], (_key, each) => (typeof each === "bigint" ? String(each) : each));
    return `"${entry.section}" has ${typeof found[0] === "string" ? `"${found[0]}" as ` : ""}${value}`;
  }

  add(entry: SettingsEntry): void {
    const key = typeof entry.place === "string" ? entry.place : undefined;
    if (!this.find(entry)) this.text = this.format.add(this.text, entry.section, key, entry.value);
  }

  /** False when it was not there, or is still needed. */
  remove(entry: SettingsEntry): boolean {
    const found = this.find(entry);
    if (!found || entry.isNeeded?.(this.settings)) return false;
    this.text = this.format.remove(this.text, entry.section, found[0]);
    return true;
  }

  get change(): "created" | "edited" | "deleted" | "unchanged" {
    if (this.text === this.saved) return "unchanged";
    if (!fs.existsSync(this.real)) return "created";
    const isLink = fs.lstatSync(path.join(this.root, this.file)).isSymbolicLink();
    return this.text.trim() || this.hasMark || isLink ? "edited" : "deleted";
  }

  save(): void {
    const { change, real } = this;
    if (change === "unchanged") return;
    if (change === "deleted") {
      fs.rmSync(real);
      for (let folder = path.dirname(real); folder !== this.root && !fs.readdirSync(folder).length; ) {
        fs.rmdirSync(folder);
        folder = path.dirname(folder);
      }
      return;
    }
    // By a rename, so that a full disk or a kill leaves the old file whole.
    const partial = `${real}.${process.pid}.partial`;
    fs.mkdirSync(path.dirname(real), { recursive: true });
    try {
      fs.writeFileSync(partial, (this.hasMark ? BOM : "") + this.text);
      if (change === "edited") fs.chmodSync(partial, fs.statSync(real).mode);
      fs.renameSync(partial, real);
    } finally {
      fs.rmSync(partial, { force: true });
    }
  }
}
