import { error, type Setting, settingVariable } from "@hostpack/core";
import { checkOptions } from "./check-options";
import type { Evaluation } from "./evaluate";
import { type ConfigLoading, originOf } from "./loading";
import { settingsOptions } from "./option-schemas";

function faultOf(setting: Setting): string | undefined {
  const {
    default: value,
    options,
    min,
    max,
    secret,
  } = setting as { default?: never; options?: unknown[]; min?: number; max?: number; secret?: boolean };
  if (secret && (value !== undefined || options)) return "is secret, and a default or options would ship in every box";
  if (value === undefined) return undefined;
  const allowed = (options?.includes(value) ?? true) && !(value < (min ?? value)) && !(value > (max ?? value));
  return allowed ? undefined : "has a default that it does not allow";
}

/** Joins what every `defineSettings` call declared. */
export function loadSettings(
  loading: ConfigLoading,
  declared: Evaluation["settings"],
  configFile: string,
): Record<string, Setting> {
  const settings: Record<string, Setting> = {};
  for (const { descriptors, where } of declared) {
    const origin = originOf(loading, where.file ?? configFile);
    const checked = checkOptions(settingsOptions, descriptors, origin, loading.diagnostics) ?? {};
    for (const [key, setting] of Object.entries(checked as Record<string, Setting>)) {
      const place = { file: origin.file, line: origin.lineOf([key]) };
      const fault = faultOf(setting);
      if (fault)
        loading.diagnostics.push(
          error("option-invalid", `The setting ${key} ${fault}.`, "Change or remove that.", place),
        );
      // Each becomes an upper-case variable, in two spellings.
      const twin = Object.keys(settings).find(
        (other) => other.toUpperCase() === key.toUpperCase() || settingVariable("", other) === settingVariable("", key),
      );
      if (twin) {
        const fix = "Declare each setting once, in a module that hooks and tools import.";
        loading.diagnostics.push(
          error("name-duplicate", `The settings ${twin} and ${key} end up with the same name.`, fix, place),
        );
      }
      if (!fault) settings[key] = setting;
    }
  }
  return settings;
}
