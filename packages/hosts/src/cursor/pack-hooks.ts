import { type Hook, type JsonObject, nativeBut, type ToolKind, unsupported } from "@hostpack/core";
import { isToolReference, launchHook, type Packing, type PlacedHook, placeHooks } from "@hostpack/host-kit";
import { CURSOR_EVENTS, HOOKS_FILE, ROOT, withRoot } from "./layout";
import { codec } from "./runtime";

export const NO_DATA_FOLDER = unsupported("it gives a plugin no data folder");

function reportGaps(packing: Packing, hook: Hook): void {
  for (const selector of hook.tools ?? []) {
    if (typeof selector === "string" || !("server" in selector) || selector.tool) continue;
    const why = unsupported("it does not say whose tool it is, so the hook would get the calls of every server");
    packing.report(hook, why, { option: `all the tools of ${selector.server}`, essential: true });
  }
  if (hook.command === undefined) return;
  const silence = hook.onError === "deny" ? ", and blocks the call when it prints nothing" : "";
  const differs = nativeBut(`it is given Cursor's own payload, starts in the plugin's folder${silence}`);
  packing.report(hook, differs, { option: "the script" });
  if (hook.command.includes("${PLUGIN_DATA}"))
    packing.report(hook, NO_DATA_FOLDER, { option: "PLUGIN_DATA", essential: true });
}

/**
 * Any matcher is an unanchored regular expression, even a plain name. It must let through only calls that a hook wants,
 * also for `"other"`: the runtime prints nothing for the rest, and under `failClosed` that blocks the call.
 */
function matcherOf({ host }: Packing, { hook: { tools }, patterns }: PlacedHook): string | undefined {
  if (!tools) return undefined;
  if (patterns) return `^(${patterns.join("|")})$`;
  const unwanted = Object.entries(host.toolPatterns).flatMap(([kind, names]) =>
    tools.includes(kind as ToolKind) ? [] : names,
  );
  const named = tools.flatMap((each) =>
    typeof each === "string" ? [] : host.mcpPattern("", isToolReference(each) ? each.name : each.tool),
  );
  return unwanted.length ? `^(${[...named, `(?!(${unwanted.join("|")})$).+`].join("|")})$` : undefined;
}

export function packHooks(hooks: Hook[], packing: Packing): void {
  for (const hook of hooks) reportGaps(packing, hook);
  const events: Record<string, JsonObject[]> = {};
  for (const placed of placeHooks(packing, hooks, "hooks")) {
    const { hook, path, timeout } = placed;
    const event = CURSOR_EVENTS[hook.event] as string;
    const entry = {
      command: path ? launchHook(packing, { hook, path, root: ROOT, codec }).portable : withRoot(hook.command ?? ""),
      matcher: matcherOf(packing, placed),
      timeout,
      failClosed: hook.onError === "deny" || undefined,
      // Its own limit of five would silence the hook. The runtime keeps a hook without `repeat` from looping.
      loop_limit: path && hook.event.endsWith("Stop") ? null : undefined,
    };
    events[event] = [...(events[event] ?? []), packing.madeFrom([hook], entry)];
  }
  if (Object.keys(events).length) packing.addJson(HOOKS_FILE, { version: 1, hooks: events });
}
