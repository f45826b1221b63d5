import type { HookCodec, HookEntryFacts } from "@hostpack/core";
import type { HookSetup } from "@hostpack/runtime/hook";
import { startHooks } from "@hostpack/runtime/hook";

// The build defines these in the code that it puts around this bundle.
declare const __facts: HookEntryFacts;
declare const __hosts: [HookCodec];
declare function __load(exports: object, hook: string): Promise<unknown> | undefined;
declare const __extras: HookSetup["extras"];

const load: HookSetup["load"] = (hook) => {
  const exports = {};
  return (__load(exports, hook) ?? exports) as ReturnType<HookSetup["load"]>;
};

startHooks({ codec: __hosts[0], facts: __facts, load, extras: __extras }, __filename);
