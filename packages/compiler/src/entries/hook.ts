import type { HookCodec, HookFacts } from "@hostpack/core";
import type { HookSetup } from "@hostpack/runtime/hook/decide";
import { startHook } from "@hostpack/runtime/hook/start-hook";

// The build writes these two around this bundle.
declare const __facts: HookFacts;
declare function __load(exports: object): Promise<unknown> | undefined;

export function start(codec: HookCodec): void {
  startHook(codec, __facts, __dirname, () => {
    const exports = {};
    return (__load(exports) ?? exports) as ReturnType<HookSetup["load"]>;
  });
}
