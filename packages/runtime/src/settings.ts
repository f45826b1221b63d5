import {
  lazySettings,
  type Running,
  type Setting,
  type Settings,
  settingVariable,
  shared,
  ToolError,
} from "@hostpack/core";
import { hideFromLogs } from "./process/secrets";
import { settingSources, settingsFile } from "./process/setting-sources";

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
  const file = settingsFile(running);
  const given = settingSources(running, key)
    .map((read) => read())
    .find((value) => value !== undefined && value !== null && value !== "");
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
