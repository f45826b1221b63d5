import type { ServerFacts, ServerHost } from "@hostpack/core";
import { describeError } from "../process/describe-error";
import { logger } from "../process/log";
import { protectStdout } from "../process/protect-stdout";
import { readChunk, writeAll } from "../process/sync-io";
import { createDispatcher } from "./dispatch";
import { createLineReader } from "./lines";
import { createMethods } from "./methods";
import { errorLine, INVALID_REQUEST, ProtocolError } from "./protocol";

export { callInThread } from "./resident-threads";

/** How long calls in flight may go on after stdin has closed. */
const GRACE_MILLISECONDS = 1000;

/** The entry of the stdio server. `folder` is the bundle's own. */
export function startServer(facts: ServerFacts, hosts: readonly ServerHost[], folder: string): void {
  const exit = process.exit;
  let unsent = "";
  let eventLoopRuns = false;
  const flush = (): void => {
    const text = unsent;
    unsent = "";
    try {
      writeAll(1, text);
    } catch {
      // The host has gone.
      exit(0);
    }
  };
  // Answers that are ready together leave in one write.
  const send = (line: string): void => {
    if (!unsent && eventLoopRuns) process.nextTick(flush);
    unsent += `${line}\n`;
  };
  const sendOwn = (message: object): void => {
    send(JSON.stringify({ jsonrpc: "2.0", ...message }));
    // Progress from a tool that never yields must still arrive as it is made.
    flush();
  };

  const methods = createMethods(facts, hosts, folder, sendOwn);
  const { receive, inFlight } = createDispatcher(methods, send);
  const oversized = new ProtocolError(INVALID_REQUEST, "The message is over the limit of 32 MB.");
  let needsEventLoop = false;
  const read = createLineReader(
    (line) => {
      // A batch is answered through a promise even when it holds no call.
      needsEventLoop ||= line.trimStart().startsWith("[");
      receive(line);
    },
    () => send(errorLine(undefined, oversized)),
  );

  const shutDown = (): void => {
    read(Buffer.from("\n"));
    const deadline = Date.now() + GRACE_MILLISECONDS;
    setInterval(() => {
      if (inFlight.size && Date.now() < deadline) return;
      for (const call of inFlight.values()) call.cancel();
      flush();
      exit(0);
    }, 1);
  };

  // Until the first call nothing else can be running, so the opening exchange is served by blocking reads.
  let ended = false;
  while (!ended && !inFlight.size && !needsEventLoop) {
    try {
      const chunk = readChunk();
      ended = !chunk.length;
      read(chunk);
    } catch {
      needsEventLoop = true;
    }
    flush();
  }

  // The author's code has not run yet: it starts in a microtask. Codex never restarts a server, so nothing may end it.
  eventLoopRuns = true;
  protectStdout(facts.startsProcesses);
  const survive = (thrown: unknown): void =>
    logger("error", "server")(`${facts.plugin}: uncaught error: ${describeError(thrown)}`);
  process.on("uncaughtException", survive).on("unhandledRejection", survive);
  process.exit = (): never => {
    throw new Error("it called process.exit");
  };
  if (ended) shutDown();
  // Opening the stream takes milliseconds, which the first call need not wait for.
  else setImmediate(() => process.stdin.on("data", read).once("end", shutDown).on("error", shutDown));
}
