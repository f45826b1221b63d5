import type { ServerFacts } from "@hostpack/core";
import type { HookProgram, PackedBox } from "@hostpack/host-kit";
import type { Program } from "../bundle/bundle-programs";
import type { FeatureUse } from "../bundle/features";
import { secretKeysOf } from "./link";

/** What every program in a box uses or does without. */
export function usedInBox({ plugin }: PackedBox): FeatureUse {
  return { SECRETS: !!secretKeysOf(plugin) };
}

/** Hooks that sit behind `entries` and share one runtime. `codec` is their host's, as code. */
export function usedByHooks(
  { inProcessHooks }: PackedBox,
  entries: readonly HookProgram[],
  programs: readonly (Program | undefined)[],
  codec: string,
): FeatureUse {
  const hooks = entries.flatMap((entry) => entry.hooks.map(({ hook }) => hook));
  // An adapter says this in its codec alone, which the build does not run.
  const isWatched = codec.includes("timeoutFailsOpen") && hooks.some(({ onError }) => onError === "deny");
  return {
    PROCESSES: programs.some((program) => program?.startsProcesses),
    COORDINATION:
      isWatched ||
      inProcessHooks.length > 0 ||
      entries.some((entry) => entry.resident || entry.hooks.length > 1) ||
      hooks.some(({ background }) => background),
  };
}

export function usedByCodec(entries: readonly HookProgram[]): FeatureUse {
  const hasEvent = (pattern: RegExp): boolean =>
    entries.some(({ hooks }) => hooks.some(({ hook }) => pattern.test(hook.event)));
  return { TOOL_OUTPUT: hasEvent(/PostToolUse/), ENDINGS: hasEvent(/Stop|Compact|SessionEnd/) };
}

export function usedByServer(
  packed: PackedBox,
  program: Program | undefined,
  { asks, resident }: ServerFacts,
): FeatureUse {
  const { tools, resources } = packed.plugin;
  return {
    ...usedInBox(packed),
    PROCESSES: !!program?.startsProcesses,
    // `content()` marks its value with that word. A false alarm costs a kilobyte.
    RICH_RESULTS: tools.some(({ outputSchema }) => outputSchema) || /["'`]content["'`]/.test(program?.code ?? ""),
    BEYOND_TOOLS: !!asks || !!resident || resources.length > 0,
  };
}
