import { emulated, fieldsOf, type Hook, isSharedEvent, type Support, unsupported } from "@hostpack/core";
import type { Host } from "../adapter";
import type { ScriptPlan } from "../facts";
import { hookSupport } from "../hook-support";
import { notePluginFiles } from "./hooks";
import type { Packing } from "./packing";

type Script = Pick<Hook, "event" | "blocks">;

function planOf(speaker: Host, { event, blocks }: Script): ScriptPlan {
  return speaker.planScript?.(event, blocks[speaker.name] ?? {}) as ScriptPlan;
}

/** Whether `host` would ever start a script that speaks the format of `speaker`. */
export function scriptSupport(host: Host, speaker: Host, script: Script): Support {
  const { event } = script;
  const { kinds, differs } = planOf(speaker, script);
  const whole = isSharedEvent(event) ? hookSupport(host, { event }) : unsupported("it has no such event");
  if (whole.level === "unsupported") return whole;
  const each = kinds?.map((kind) => hookSupport(host, { event, kind }));
  if (each?.every(({ level }) => level === "unsupported"))
    return each[0] ?? unsupported(`only ${speaker.title} has the tools that it matches`);
  return emulated(`a bridge runs the script as ${speaker.title} would${differs ? `, but ${differs}` : ""}`);
}

/** The hook as this host gets it: a script that speaks another host's format becomes a bundle that runs it. */
export function bridged(packing: Packing, hook: Hook): Hook[] {
  const { host, plugin, knownHosts } = packing;
  const { speaks, command, event } = hook;
  const speaker = knownHosts.find(({ name }) => name === speaks);
  if (!speaker || speaker.name === host.name || command === undefined) return [hook];
  const support = scriptSupport(host, speaker, hook);
  packing.report(hook, support, { essential: true });
  if (support.level === "unsupported") return [];

  const { kinds, background, readsTranscript } = planOf(speaker, hook);
  const seen = kinds?.filter((kind) => {
    const cell = hookSupport(host, { event, kind });
    if (cell.level === "unsupported") packing.report(hook, cell, { option: `"${kind}" tools` });
    return cell.level !== "unsupported";
  });
  notePluginFiles(packing, command, hook.file);
  const tools = hook.tools ?? seen;
  const needed = [tools?.includes("edit") !== false && "changes", readsTranscript && "transcript", "lastMessage"];
  const servers = [plugin.server.name, ...Object.keys(plugin.mcpServers)];
  const script = {
    speaks: speaker.name,
    command,
    options: hook.blocks[speaker.name] ?? {},
    plugin: plugin.name,
    servers,
  };
  const fields = fieldsOf(event).filter((field) => needed.includes(field));
  // The script decides by itself how often to keep the agent going.
  return [
    {
      ...hook,
      command: undefined,
      script,
      tools,
      fields,
      repeat: event.endsWith("Stop"),
      background: background || undefined,
    },
  ];
}
