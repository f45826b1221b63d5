import { readFileSync } from "node:fs";
import { isObject, type Place, type StateDefinition, toStrictJson } from "@hostpack/core";
import { errorCode } from "../process/sync-io";
import { clearOldSessions, stateFile } from "./folders";
import { replaceFile } from "./replace-file";

const FORMAT = 1;

function read<Value>({ name, initial }: StateDefinition<Value>, file: string): Value {
  let stored: unknown;
  try {
    const bytes = readFileSync(file);
    // After a repair by hand it may be UTF-16 or have a BOM, which trim() removes.
    stored = JSON.parse(bytes.toString(bytes[0] === 0xff ? "utf16le" : "utf8").trim());
  } catch (thrown) {
    if (errorCode(thrown) === "ENOENT") return JSON.parse(JSON.stringify(initial));
    // The parser's own message quotes the file, which may hold a secret.
    if (errorCode(thrown)) throw thrown;
  }
  if (isObject(stored) && stored.format === FORMAT && "value" in stored) return stored.value as Value;
  throw new Error(
    Object(stored).format > FORMAT
      ? `The state ${name} was written by a newer version of the plugin, and ${file} was left as it is. Update the plugin.`
      : `The state ${name} is damaged, and ${file} was left as it is. Mend it, or delete it to start again.`,
  );
}

export function readState<Value>(state: StateDefinition<Value>, place: Place): Value {
  return read(state, stateFile(state, place));
}

export async function updateState<Value>(
  state: StateDefinition<Value>,
  place: Place,
  change: (value: Value) => Value,
): Promise<Value> {
  const file = stateFile(state, place);
  const isSession = state.scope === "session";
  if (isSession) clearOldSessions(file);
  let value = state.initial;
  await replaceFile(file, !isSession, () => {
    value = change(read(state, file));
    return `{"format":${FORMAT},"value":${toStrictJson(value, `The new value of the state ${state.name}`)}}\n`;
  });
  return value;
}
