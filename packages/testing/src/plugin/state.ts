import { stateStore } from "@hostpack/compiler";
import type { DeclaredState, JsonObject, Place } from "@hostpack/core";
import { PluginTestError } from "./errors";
import { TEST_SESSION } from "./neutral-event";
import type { Stage } from "./stage";

let calls = 0;

function findState({ plugin }: Stage, name: string): DeclaredState {
  const found = plugin.states.find((state) => state.name === name);
  if (found) return found;
  const known = plugin.states.map((state) => state.name).join(", ") || "none";
  throw new PluginTestError(`${plugin.name} has no state "${name}". It has: ${known}.`);
}

function placeOf({ data, project }: Stage, sessionId = TEST_SESSION): Place {
  return { context: { dataDir: data, projectDir: project }, caller: { sessionId } };
}

export async function storeStates(stage: Stage, values: Record<string, unknown> = {}): Promise<void> {
  for (const [name, value] of Object.entries(values))
    await stateStore.updateState(findState(stage, name), placeOf(stage), () => value);
}

export function storedState(stage: Stage, name: string, sessionId?: string): unknown {
  return stateStore.readState(findState(stage, name), placeOf(stage, sessionId));
}

/** The `_meta` of a tool's call, after doing what the box's own hook would have done before it. */
export function callMeta(stage: Stage, sessionId = TEST_SESSION): JsonObject | undefined {
  const caller = { sessionId, callId: `call_${++calls}` };
  if (stage.host.callIdField && stage.plugin.states.length) stateStore.noteCall(placeOf(stage).context, caller);
  return stage.simulator.callMeta?.(stage, caller);
}
