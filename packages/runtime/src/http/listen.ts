import { lookup } from "node:dns/promises";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { describeError } from "../process/describe-error";
import { HOW_TO_OPEN } from "./gate";
import { bridge } from "./node-bridge";
import { type Access, type Handler, type HandlerOptions, SetupError } from "./types";

export interface ListenOptions {
  port?: string;
  host?: string;
  allowAnonymous?: boolean;
}

export interface Listening {
  url: string;
  access: Access;
  missingVariables: string[];
  /** Settles once a signal has stopped the server and the calls in flight have ended. */
  stopped: Promise<void>;
}

const DEFAULT_PORT = "8787";
const GRACE_MILLISECONDS = 10_000;
// Longer than the minute for which load balancers commonly keep an idle connection, so that they close it first.
const KEEP_ALIVE_MILLISECONDS = 65_000;

const ACCESS_WORDS: Record<Access, string> = {
  token: "callers with the bearer token",
  authorize: "callers that authorize.ts lets in",
  "token and authorize": "callers with the bearer token that authorize.ts also lets in",
  anonymous: "anyone who can reach it",
  loopback: "any program on this machine",
  closed: "nobody",
};

export function describeListening({ url, access, missingVariables }: Listening): string {
  const missing = missingVariables.map((name) => `\n${name} is not set. The tools that read it will fail.`);
  return `Serving ${url} to ${ACCESS_WORDS[access]}.${missing.join("")}`;
}

function stopOnSignal(server: http.Server): Promise<void> {
  const cutOff = (): void => server.closeAllConnections();
  const stop = (): void => {
    // A second signal does not wait.
    if (!server.listening) cutOff();
    server.close();
    setInterval(() => server.closeIdleConnections(), 20).unref();
    setTimeout(cutOff, GRACE_MILLISECONDS).unref();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop).on("SIGHUP", stop);
  return new Promise((resolve) => server.once("close", resolve));
}

/** One caller's tool must not end the server for the others. Gives back the real `process.exit`. */
export function outliveTools(): (code: number) => never {
  const exit = process.exit;
  const survive = (thrown: unknown): void => console.error(`Uncaught error: ${describeError(thrown)}`);
  // Reporting a closed stderr to stderr would never end.
  process.stderr.on("error", () => {});
  process.on("uncaughtException", survive).on("unhandledRejection", survive);
  process.exit = (): never => {
    throw new Error("it called process.exit");
  };
  return exit;
}

/** Puts a built handler on a port. Throws a `SetupError` when it cannot, or should not. */
export async function listen(
  createHandler: (options: HandlerOptions) => Handler,
  { port = DEFAULT_PORT, host = "127.0.0.1", allowAnonymous }: ListenOptions,
): Promise<Listening> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new SetupError(`The port must be a number from 0 to 65535, not ${JSON.stringify(port)}.`);
  }
  const cannotListen = ({ code }: NodeJS.ErrnoException): never => {
    const why = code === "EADDRINUSE" ? "the port is in use" : code;
    throw new SetupError(`Cannot listen on ${JSON.stringify(host)}, port ${port}: ${why}. Choose another.`);
  };
  // Node would take an empty name for every address.
  if (!host) throw new SetupError("The address to listen on is empty.");
  // Judged by its address, since a name can stand for any.
  const { address } = await lookup(host.replace(/^\[(.*)\]$/, "$1")).catch(cannotListen);
  const loopback = address === "::1" || address.startsWith("127.");
  const { fetch, access, missingVariables } = createHandler({ loopback, allowAnonymous });
  if (access === "closed") {
    throw new SetupError(`Anyone who can reach ${address} could call the tools, so it was not opened. ${HOW_TO_OPEN}`);
  }

  const server = http.createServer((incoming, outgoing) => void bridge(fetch, incoming, outgoing));
  server.keepAliveTimeout = KEEP_ALIVE_MILLISECONDS;
  await once(server.listen(Number(port), address), "listening").catch(cannotListen);
  const name = address.includes(":") ? `[${address}]` : address;
  const url = `http://${name}:${(server.address() as AddressInfo).port}/mcp`;
  return { url, access, missingVariables, stopped: stopOnSignal(server) };
}
