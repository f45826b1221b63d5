import type { DecodedEvent, GeneratedJob, HookContext } from "@hostpack/core";
import { noteCall, noteRulesLost, sendRules } from "@hostpack/runtime/state";

// The code of the hooks that the build adds by itself. The build defines these around it.
declare const __job: GeneratedJob;
declare const __exports: { default: unknown };

__exports.default = {
  run: (event: DecodedEvent, context: HookContext): unknown =>
    __job.job === "rules"
      ? sendRules(event, context, __job.share)
      : __job.job === "rules-lost"
        ? noteRulesLost(event, context)
        : noteCall(context, { sessionId: event.sessionId, callId: String(event.raw[__job.field]) }),
};
