import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isObject, type Running, settingVariable, ToolError } from "@hostpack/core";

function readSettingsFile(file: string): Record<string, unknown> {
  if (!existsSync(file)) return {};
  const bytes = readFileSync(file);
  try {
    // Windows PowerShell saves UTF-16, and Notepad a BOM, which trim() removes.
    const values: unknown = JSON.parse(bytes.toString(bytes[0] === 0xff ? "utf16le" : "utf8").trim() || "{}");
    if (isObject(values)) return values;
  } catch {
    // The parser's own message quotes the file, which may hold a secret.
  }
  throw new ToolError(`${file} is not a valid JSON object. Mend it or delete it.`);
}

export function settingsFile(running: Running): string | undefined {
  return running.environmentOnly ? undefined : join(running.dataDir(), "settings.json");
}

/** The places that can hold a setting. The host comes last because it fills in the default, which would hide the others. */
export function settingSources(running: Running, key: string): (() => unknown)[] {
  const { plugin, hostSettings } = running;
  const file = settingsFile(running);
  return [
    () => process.env[settingVariable(plugin, key)],
    () => file && readSettingsFile(file)[key],
    () => hostSettings && process.env[hostSettings.prefix + key.toUpperCase()],
  ];
}
