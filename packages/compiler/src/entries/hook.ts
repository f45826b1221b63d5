import type { HookCodec, HookFacts } from "@hostpack/core";
import type { HookSetup } from "@hostpack/runtime/hook";
import { startHook } from "@hostpack/runtime/hook";

// The build defines these in the code that it puts around this bundle.
declare const __facts: HookFacts;
declare const __hosts: [HookCodec];
declare function __load(exports: object): Promise<unknown> | undefined;

startHook(__hosts[0], __facts, __dirname, () => {
  const exports = {};
  return (__load(exports) ?? exports) as ReturnType<HookSetup["load"]>;
});
