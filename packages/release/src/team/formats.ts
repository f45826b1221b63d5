import { parse as parseToml, patch } from "@decimalturn/toml-patch";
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
    const present = settings[section];
    settings[section] = key === undefined ? [...(present ?? []), value] : { ...present, [key]: value };
    return patch(text, settings, { ...TOML_LAYOUT, ...(!text && { trailingNewline: 1 }) });
  },
  remove(text, section, key) {
    const settings = parseToml(text);
    if (typeof key === "number") settings[section].splice(key, 1);
    else delete settings[section][key];
    if (!Object.keys(settings[section]).length) delete settings[section];
    return patch(text, settings, TOML_LAYOUT);
  },
};

export function formatOf(file: string): SettingsFormat {
  return file.endsWith(".toml") ? toml : json;
}
