import { type Place, places, type State, type StateDefinition, stateWith } from "@hostpack/core";
import { readState, updateState } from "./store";

/** `defineState` as it runs inside a box. */
export function defineState<Value>(definition: StateDefinition<Value>): State<Value> {
  const { AsyncLocalStorage } = require("node:async_hooks") as typeof import("node:async_hooks");
  places.__hostpackPlaces ??= new AsyncLocalStorage<Place>();
  return stateWith(definition, async (change) => {
    const place = places.__hostpackPlaces?.getStore();
    if (place) return change ? updateState(definition, place, change) : readState(definition, place);
    throw new Error(
      `The state ${definition.name} can be used only inside the run of a hook or tool that imports it at the top of its file.`,
    );
  });
}
