import type { FoundHook, FoundJson, FoundServer, HostView, Report } from "@hostpack/host-kit/read";
import { asObject, atMember, child, items, members, suggest } from "@hostpack/host-kit/read";
import { CLAUDE_SETTINGS } from "../../settings-source";

const PLACEHOLDER = /\$\{user_config\.([^}]+)\}/g;

function declaredSettings({ manifest }: HostView, entry?: FoundJson): Map<string, FoundJson> {
  const holders = [manifest, entry, ...items(child(manifest, "channels"))];
  return new Map(holders.flatMap((holder) => members(child(holder, "userConfig"))));
}

/** Claude Code 2.1.358 fills in a server's setting with its default, or with nothing unless it is required. */
export function settingDefaults(plugin: HostView): Record<string, string> {
  const settings = [...declaredSettings(plugin)].map(([key, { value }]) => [key, asObject(value) ?? {}] as const);
  return Object.fromEntries(
    settings.flatMap(([key, { default: value }]) => (value === undefined ? [] : [[key, String(value)]])),
  );
}

/** The declared settings that a hook or server uses. Each `${user_config.key}` needs that key in the manifest. */
function usedSettings(user: FoundJson, plugin: HostView, report: Report): [key: string, setting: FoundJson][] {
  const declared = declaredSettings(plugin, report.tree.source.entry);
  return [...JSON.stringify(user.value).matchAll(PLACEHOLDER)].flatMap(([written, key = ""]) => {
    const setting = declared.get(key);
    if (setting) return [[key, setting]];
    const fix = suggest(key, [...declared.keys()], 'Declare it under "userConfig" in the manifest.');
    report.error("setting-undeclared", `${written} names no setting of the plugin.`, fix, user);
    return [];
  });
}

export function checkServerSettings(server: FoundServer, plugin: HostView, report: Report): void {
  for (const [key, setting] of usedSettings(server, plugin, report)) {
    if (child(setting, "required")?.value !== true || child(setting, "default")) continue;
    const message = `Claude Code drops the server "${server.name}" in silence until the required setting "${key}" is set.`;
    const fix = 'Remove "required", and have the server say what is missing when it gets an empty value.';
    report.warning("setting-unset", message, fix, atMember(setting, "required"));
  }
}

export function checkHookSettings(hook: FoundHook, plugin: HostView, report: Report): void {
  for (const [key, setting] of usedSettings(hook, plugin, report)) {
    if (child(setting, "required")?.value === true || !hook.args?.join().includes(`\${user_config.${key}}`)) continue;
    const message = `The ${hook.event} hook fails to start until the user sets "${key}": Claude Code uses no default in "args".`;
    const fix = `Read ${CLAUDE_SETTINGS.prefix}${key.toUpperCase()} in the script, and keep the default there.`;
    report.warning("setting-unset", message, fix, atMember(hook, "args"));
  }
}
