import { parse as parseToml, patch, stringify } from "@decimalturn/toml-patch";
import { DiagnosticError, error, type Json } from "@hostpack/core";
import { appendToJson, jsonTextAt, readJsonc, removeFromJson } from "@hostpack/text";

/** Edits a settings file's text. Where the section is a list, `add` gets no key and `remove` an index. */
export interface SettingsFormat {
  read(text: string, file: string): unknown;
  add(text: string, section: string, key: string | undefined, value: Json): string;
  /** Also takes away the section and the rest of the file, where `add` would have made them. */
  remove(text: string, section: string, key: string | number): string;
}

const NEW_JSON = "{\n}\n";
const readText = (text: string, file = ""): unknown => readJsonc(Buffer.from(text), file);

const json: SettingsFormat = {
  read: readText,
  add(given, section, key, value) {
    const text = readText(given) === undefined ? given.replace(/[^\n]$/, "$&\n") + NEW_JSON : given;
    if (Object.hasOwn(Object(readText(text)), section)) return appendToJson(text, [section], value, key);
    return appendToJson(text, [], key === undefined ? [value] : { [key]: value }, section);
  },
  remove(given, section, key) {
    const text = removeFromJson(given, [section, key]);
    // A section that `add` made has blanks inside its brackets, which the owner's empty `{}` has not.
    if (!/^.\s+.$/.test(jsonTextAt(text, [section]))) return text;
    return removeFromJson(text, [section]).replace(/(?<=^|\n)\{\r?\n\}\r?\n$/, "");
  },
};

/** Each entry gets a header of its own, as in the files that hosts write. */
const TOML_LAYOUT = { inlineTableStart: 2 };

/** Whether the section is written as keys above the first header, to which no table can be appended. */
function isInline(text: string, section: string): boolean {
  return new RegExp(`^\\s*"?${section}"?\\s*[=.]`, "m").test(text.split(/^\s*\[/m)[0] ?? "");
}

const toml: SettingsFormat = {
  read(text, file) {
    try {
      return parseToml(text);
    } catch (thrown) {
      const { line, message } = thrown as Error & { line?: number };
      const fix = message.trim().split("\n").at(-1) ?? "";
      throw new DiagnosticError(error("settings-invalid", "The file is not valid TOML.", fix, { file, line }));
    }
  },
  add(text, section, key, value) {
    const settings = parseToml(text);
    if (key === undefined || isInline(text, section)) {
      settings[section] =
        key === undefined ? [...(settings[section] ?? []), value] : { ...settings[section], [key]: value };
      return patch(text, settings, TOML_LAYOUT);
    }
    // Without the section's empty header, so that `remove` can take any such header for the owner's.
    const table = stringify({ [section]: { [key]: value } }, TOML_LAYOUT)
      .replace(/^.*\n+/, "")
      .trimEnd();
    if (!text) return `${table}\n`;
    const lines = `\n\n${table}`.replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
    return text.replace(/[\r\n]*$/, (end) => lines + end);
  },
  remove(text, section, key) {
    const settings = parseToml(text);
    if (typeof key === "number") settings[section].splice(key, 1);
    else delete settings[section][key];
    const isOwners = isInline(text, section) || new RegExp(`^\\s*\\[${section}\\]`, "m").test(text);
    if (!Object.keys(settings[section]).length && !isOwners) delete settings[section];
    return patch(text, settings, TOML_LAYOUT);
  },
};

export function formatOf(file: string): SettingsFormat {
  return file.endsWith(".toml") ? toml : json;
}
