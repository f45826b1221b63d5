import fs from "node:fs";
import path from "node:path";
import {
  isObject,
  lazySettings,
  type Running,
  type Setting,
  type Settings,
  settingVariable,
  shared,
  ToolError,
} from "@hostpack/core";

const secrets = new Set<string>();

function hideFromLogs(running: Running, secret: string): void {
  // A logged object shows its strings escaped, and a logged URL shows them encoded.
  for (const form of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]) secrets.add(form);
  if (running.redact) return;
  const redact = (text: string): string =>
    [...secrets].sort((a, b) => b.length - a.length).reduce((rest, form) => rest.replaceAll(form, "[secret]"), text);
  running.redact = redact;
  const write = process.stderr.write.bind(process.stderr) as (...values: unknown[]) => boolean;
  process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean =>
    write(redact(Buffer.from(chunk).toString()), ...rest);
}

function readSettingsFile(file: string): Record<string, unknown> {
  if (!fs.existsSync(file)) return {};
  const bytes = fs.readFileSync(file);
  try {
    // Windows PowerShell saves UTF-16, and Notepad a BOM, which trim() removes.
    const values: unknown = JSON.parse(bytes.toString(bytes[0] === 0xff ? "utf16le" : "utf8").trim() || "{}");
    if (isObject(values)) return values;
  } catch {
    // The parser's own message quotes the file, which may hold a secret.
  }
  throw new ToolError(`${file} is not a valid JSON object. Mend it or delete it.`);
}

/** The value in the setting's type, or `undefined` when it is not one. */
function convert(setting: Setting, given: unknown): unknown {
  if (setting.type === "list") {
    const items = typeof given === "string" ? given.split(",").map((item) => item.trim()) : given;
    return Array.isArray(items) && items.every((item) => typeof item === "string") ? items.filter(Boolean) : undefined;
  }
  if (typeof given === "object") return undefined;
  const text = String(given);
  if (setting.type === "boolean") return /^(true|1)$/i.test(text) || (/^(false|0)$/i.test(text) ? false : undefined);
  if (setting.type === "string") return (setting.options?.includes(text) ?? true) ? text : undefined;
  const number = text.trim() ? Number(text) : Number.NaN;
  const inRange = Number.isFinite(number) && number >= (setting.min ?? number) && number <= (setting.max ?? number);
  return inRange ? number : undefined;
}

function expectation(setting: Setting): string {
  if (setting.type === "string") return setting.options ? `one of ${setting.options.join(", ")}` : "text";
  if (setting.type === "list") return "a list of strings";
  if (setting.type === "boolean") return "true or false";
  const { min, max } = setting;
  return `a number${min === undefined ? "" : ` from ${min}`}${max === undefined ? "" : ` up to ${max}`}`;
}

function readSetting(key: string, setting: Setting): unknown {
  const running = shared.__hostpack as Running;
  const { plugin, hostSettings } = running;
  const variable = settingVariable(plugin, key);
  const file = running.environmentOnly ? undefined : path.join(running.dataDir(), "settings.json");
  // The host comes last because it fills in the default itself, which would hide the other two.
  const given = [
    process.env[variable],
    file && readSettingsFile(file)[key],
    hostSettings && process.env[hostSettings.prefix + key.toUpperCase()],
  ].find((value) => value !== undefined && value !== null && value !== "");
  if (given === undefined && (setting.default !== undefined || !setting.required)) return setting.default;

  const value = given === undefined ? undefined : convert(setting, given);
  if (value === undefined) {
    const problem = given === undefined ? "is not set" : `must be ${expectation(setting)}`;
    const ways = [
      hostSettings?.how.replaceAll("<plugin>", plugin).replaceAll("<key>", key),
      !running.environmentWithheld &&
        `set the environment variable ${variable}${file ? "" : " on the server"} and restart`,
      file && `put {"${key}": ...} in ${file}`,
    ];
    const how = ways.filter(Boolean).join(", or ");
    throw new ToolError(`The setting "${key}" of ${plugin} ${problem}. ${setting.description} To set it, ${how}.`);
  }
  if (setting.secret) hideFromLogs(running, String(value));
  return value;
}

/** `defineSettings` as it runs inside a box. */
export function defineSettings<Descriptors extends Record<string, Setting>>(
  descriptors: Descriptors,
): Settings<Descriptors> {
  return lazySettings(descriptors, readSetting);
}
