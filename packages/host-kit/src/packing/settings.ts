import type { JsonObject, Setting } from "@hostpack/core";

/**
 * A setting as an entry of a host's form. It is never `required`: over a missing value Claude Code 2.1.358 and
 * MCPB 2.1.2 leave out the whole server, where our runtime says what to do.
 */
export function settingField(key: string, setting: Setting): JsonObject {
  const words = key
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  const { min, max, options } = setting as { min?: number; max?: number; options?: string[] };
  const entry = {
    type: setting.type === "list" ? "string" : setting.type,
    title: setting.title ?? words.charAt(0).toUpperCase() + words.slice(1),
    description: setting.required ? `${setting.description} Required.` : setting.description,
    default: setting.default as JsonObject[string],
    sensitive: setting.secret || undefined,
    multiple: setting.type === "list" || undefined,
  };
  return { ...entry, options, min, max };
}
