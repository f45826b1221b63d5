import { type State, type StateDefinition, stateWith, toStrictJson } from "../state";
import { building } from "./building";

/** `defineState` outside a box, where there is no data folder. */
export function declareState<Value>(definition: StateDefinition<Value>): State<Value> {
  toStrictJson(definition.initial, `The initial value of the state ${definition.name}`);
  building.__hostpackDeclareState?.(definition);
  return stateWith(definition, async () => {
    throw new Error(
      `The state ${definition.name} exists only inside the run of a built hook or tool. In a test, use testPlugin and its readState.`,
    );
  });
}
