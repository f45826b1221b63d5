import { MAX_MESSAGE_BYTES } from "@hostpack/core";
import { type Access, type HandlerOptions, type HttpFacts, SetupError } from "./types";

/** The handler's options, the environment and the build's facts, joined and checked. */
export interface Policy {
  access: Access;
  tokens: readonly string[];
  hosts: readonly string[];
  origins: readonly string[];
  paths: readonly string[];
  maxBodyBytes: number;
}

const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

function listIn(variable: string): string[] {
  return (process.env[variable] ?? "").split(",").flatMap((item) => item.trim() || []);
}

export function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

/** The name in a `Host` header; nothing when the header holds more than a name and a port. */
export function hostnameOf(host: string): string | undefined {
  return /[\s/\\@?#*]/.test(host) ? undefined : parseUrl(`http://${host}`)?.hostname;
}

function checkedHost(given: string): string {
  const hostname = hostnameOf(given);
  if (hostname) return hostname;
  throw new SetupError(`The allowed host ${JSON.stringify(given)} is not a name such as tools.example.com.`);
}

function checkedOrigin(given: string): string {
  const origin = parseUrl(given)?.origin;
  if (origin?.startsWith("http") && !origin.includes("*")) return origin;
  throw new SetupError(`The allowed origin ${JSON.stringify(given)} is not one such as https://app.example.com.`);
}

function accessOf(facts: HttpFacts, options: HandlerOptions, hasToken: boolean): Access {
  if (hasToken) return facts.hasAuthorize ? "token and authorize" : "token";
  if (facts.hasAuthorize) return "authorize";
  if (options.allowAnonymous ?? /^(1|true)$/i.test(process.env.HOSTPACK_ALLOW_ANONYMOUS ?? "")) return "anonymous";
  return options.loopback ? "loopback" : "closed";
}

export function resolvePolicy(facts: HttpFacts, options: HandlerOptions): Policy {
  const { tokens = listIn("HOSTPACK_TOKEN"), maxBodyBytes = MAX_MESSAGE_BYTES } = options;
  if (!Array.isArray(tokens) || !tokens.every((token) => typeof token === "string" && /^[!-~]+$/.test(token))) {
    throw new SetupError("Each bearer token must be printable ASCII with no spaces, and not empty.");
  }
  if (!(maxBodyBytes > 0)) throw new SetupError("maxBodyBytes must be a number above 0.");
  const access = accessOf(facts, options, tokens.length > 0);
  const url = facts.url ? new URL(facts.url) : undefined;
  const hosts = (options.allowedHosts ?? listIn("HOSTPACK_ALLOWED_HOSTS")).map(checkedHost);
  const origins = (options.allowedOrigins ?? listIn("HOSTPACK_ALLOWED_ORIGINS")).map(checkedOrigin);
  return {
    access,
    tokens,
    maxBodyBytes,
    hosts: [...LOOPBACK_HOSTS, ...hosts, ...(url ? [url.hostname] : [])],
    origins: [...origins, ...(url ? [url.origin] : [])],
    paths: options.path ? [options.path] : ["/mcp", ...(url ? [url.pathname] : [])],
  };
}

export function isLoopbackName(hostname: string): boolean {
  return LOOPBACK_HOSTS.includes(hostname) || /^127(\.\d+){3}$/.test(hostname);
}
