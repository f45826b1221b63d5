import type { ServerFacts, ServerHost } from "@hostpack/core";
import { describeError } from "../process/describe-error";
import { logger } from "../process/log";
import { protectStdout } from "../process/protect-stdout";
import { createDispatcher } from "./dispatch";
import { createLineReader } from "./lines";
import { createMethods } from "./methods";
import { errorLine, INVALID_REQUEST, ProtocolError } from "./protocol";

/** How long calls in flight may go on after stdin has closed. */
const GRACE_MILLISECONDS = 1000;

/**
 * The entry of the server for a host that `replacesStdio`. `stdio.ts` starts sooner, by reading and writing the
 * descriptors, but there they lead nowhere.
 */
export function startServerOnStreams(facts: ServerFacts, hosts: readonly ServerHost[], folder: string): void {
  const { stdin, stdout, exit } = process;
  const write = stdout.write.bind(stdout);
  const send = (line: string): void => void write(`${line}\n`);
  const methods = createMethods(facts, hosts, folder, (message) =>
    send(JSON.stringify({ jsonrpc: "2.0", ...message })),
  );
  const { receive, inFlight } = createDispatcher(methods, send);
  const oversized = new ProtocolError(INVALID_REQUEST, "The message is over the limit of 32 MB.");
  const read = createLineReader(receive, () => send(errorLine(undefined, oversized)));

  const shutDown = (): void => {
    read(Buffer.from("\n"));
    const deadline = Date.now() + GRACE_MILLISECONDS;
    setInterval(() => {
      if ((inFlight.size || stdout.writableLength) && Date.now() < deadline) return;
      for (const call of inFlight.values()) call.cancel();
      exit(0);
    }, 1);
  };

  protectStdout(facts.startsProcesses);
  // The host's own code may have handed this stream to the console already.
  stdout.write = process.stderr.write.bind(process.stderr);
  const survive = (thrown: unknown): void =>
    logger("error", "server")(`${facts.plugin}: uncaught error: ${describeError(thrown)}`);
  process.on("uncaughtException", survive).on("unhandledRejection", survive);
  process.exit = (): never => {
    throw new Error("it called process.exit");
  };
  stdout.on("error", () => exit(0));
  stdin.on("data", (chunk) => read(Buffer.from(chunk)));
  stdin.on("end", shutDown);
  stdin.on("error", shutDown);
}
