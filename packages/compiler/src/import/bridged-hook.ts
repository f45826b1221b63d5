import { FAILURE_DECISIONS, type JsonObject, warning } from "@hostpack/core";
import { type Host, pluginPaths, scriptSupport } from "@hostpack/host-kit";
import type { FoundHook, HostView } from "@hostpack/host-kit/read";
import { asObject } from "@hostpack/host-kit/read";
import { BUILT_IN_HOSTS } from "../hosts";
import { MAX_TIMEOUT_SECONDS } from "../parts/hook";
import type { Draft } from "./draft";
import { importerOf, withNeutralVariables } from "./layouts";
import { HOST_TIMEOUT_SECONDS, type TypedHook, usualOnError } from "./typed-hook";

function optionsOf({ host }: HostView, { event, value }: FoundHook, script: JsonObject): TypedHook {
  const seconds = Number(value.timeout) > 0 ? Number(value.timeout) : HOST_TIMEOUT_SECONDS;
  return {
    event,
    hosts: [],
    speaks: host,
    ...script,
    command: withNeutralVariables(String(script.command)),
    timeout: Math.min(seconds, MAX_TIMEOUT_SECONDS),
    onError: (event in FAILURE_DECISIONS && !asObject(script[host])?.async && script.onError) || usualOnError(event),
  };
}

/** Why `host` cannot run the script, as a clause. */
function obstacle(draft: Draft, host: Host, speaker: Host, hook: TypedHook): string | undefined {
  const missing = pluginPaths(hook.command).find((path) => !draft.ships(host.box, path));
  if (missing) return `its box lacks ${missing}`;
  const blocks = { [speaker.name]: asObject(hook[speaker.name]) ?? {} };
  const { level, detail } = scriptSupport(host, speaker, { event: hook.event, blocks });
  return level === "unsupported" ? detail : undefined;
}

/** The hook as a script that speaks its own host's format, for those of `others` that can run it. The rest are reported. */
export function bridgedHook(
  draft: Draft,
  reading: HostView,
  hook: FoundHook,
  others: readonly Host[],
): TypedHook | undefined {
  const script = importerOf(reading.layout).asScript?.(hook);
  if (script === undefined) return undefined;
  const options = typeof script === "string" ? undefined : optionsOf(reading, hook, script);
  for (const host of others) {
    const reason = options ? obstacle(draft, host, BUILT_IN_HOSTS.host(reading.host), options) : script;
    if (!reason) options?.hosts.push(host.name);
    else {
      const message = `${host.title} will not run a hook on ${hook.event}: ${reason}.`;
      const fix = "If the plugin needs it there, write it as defineHook({ event, run }) on an event that the host has.";
      draft.diagnostics.push(warning("import-scoped", message, fix, { file: "hooks", boxes: [host.box] }));
    }
  }
  return options?.hosts.length ? options : undefined;
}
