import * as hook from "@hostpack/runtime/hook";

module.exports = {
  describeError: hook.describeError,
  logger: hook.logger,
  printLine: hook.printLine,
  record: hook.record,
  traceContext: hook.traceContext,
  traceExchange: hook.traceExchange,
  traceResult: hook.traceResult,
} satisfies Omit<ReturnType<hook.HookSetup["extras"]>, "startWatchdog">;
COORDINATION: module.exports.startWatchdog = hook.startWatchdog;
