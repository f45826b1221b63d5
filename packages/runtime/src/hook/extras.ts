// What most calls of a hook never need. It is a file of its own in a box, since even code that does not run takes time
// to read.

export { describeError } from "../process/describe-error";
export { logger, printLine, record } from "../process/log";
export { traceContext, traceExchange, traceResult } from "./traces";
export { startWatchdog } from "./watchdog";
