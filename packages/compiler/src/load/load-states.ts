import { type DeclaredState, error, STATE_SCOPES } from "@hostpack/core";
import * as z from "zod/mini";
import type { Program } from "../bundle/bundle-programs";
import { checkOptions } from "./check-options";
import type { Evaluation } from "./evaluate";
import type { ConfigLoading } from "./loading";

const stateOptions = z.strictObject({
  name: z.string().check(z.regex(/^[a-z][\w-]{0,63}$/i, "a state's name is up to 64 letters, digits, _ and -")),
  scope: z.enum(STATE_SCOPES),
  initial: z.unknown(),
});

/** Checks each `defineState` call. `tools` is the program that holds all the tools. */
export function loadStates(
  { diagnostics }: ConfigLoading,
  calls: Evaluation["states"],
  tools: Program | undefined,
  configFile: string,
): DeclaredState[] {
  const states = new Map<string, DeclaredState>();
  for (const { definition, where } of calls) {
    const { file = configFile, line } = where;
    const options = checkOptions(stateOptions, definition, { file, lineOf: () => line }, diagnostics);
    if (!options) continue;
    // It names a file, and some file systems ignore case.
    const key = options.name.toLowerCase();
    const twin = states.get(key);
    if (twin) {
      const message = `The state "${options.name}" is defined in ${twin.file}, and again in ${file}.`;
      diagnostics.push(
        error("name-duplicate", message, "Rename one, or define it once and import it.", { file, line }),
      );
    } else states.set(key, { ...options, file, inTools: !!tools?.sources.includes(file) });
  }
  return [...states.values()];
}
