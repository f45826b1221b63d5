import { createHash, timingSafeEqual } from "node:crypto";
import { INVALID_REQUEST } from "../server/protocol";
import { hostnameOf, isLoopbackName, type Policy, parseUrl } from "./policy";

export const HOW_TO_OPEN = "Set HOSTPACK_TOKEN, add authorize.ts to the plugin, or set HOSTPACK_ALLOW_ANONYMOUS=1.";

/** An HTTP refusal, with a body that an MCP client can show. */
export function refusal(
  status: number,
  message: string,
  headers?: Record<string, string>,
  code = INVALID_REQUEST,
): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message } }, { status, headers });
}

export function unauthorized(): Response {
  return refusal(401, "The credentials are missing or wrong.");
}

/** Keeps out a web page that has pointed its own name at this server, or that calls it from another origin. */
export function refuseForeign(request: Request, policy: Policy): Response | undefined {
  const { headers } = request;
  const host = headers.get("host") ?? new URL(request.url).host;
  const hostname = hostnameOf(host) ?? "";
  if (!policy.hosts.includes(hostname) && !isLoopbackName(hostname)) {
    return refusal(403, "This Host is not allowed. The server's owner can add it to HOSTPACK_ALLOWED_HOSTS.");
  }
  const origin = headers.get("origin");
  if (origin !== null && !policy.origins.includes(origin) && parseUrl(origin)?.host !== host.toLowerCase()) {
    return refusal(403, "This Origin is not allowed. The server's owner can add it to HOSTPACK_ALLOWED_ORIGINS.");
  }
  // A proxy or tunnel would open to everyone a server that counts on being reachable from this machine alone.
  const isProxied = !isLoopbackName(hostname) || headers.has("forwarded") || headers.has("x-forwarded-for");
  if (policy.access === "closed" || (policy.access === "loopback" && isProxied)) {
    return refusal(403, `This server has no way to tell who may call it. ${HOW_TO_OPEN}`);
  }
  return undefined;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** Compares digests, so that the time taken shows neither a token's length nor how much of it matched. */
export function hasToken(request: Request, tokens: readonly string[]): boolean {
  const given = digest(/^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? "");
  return tokens.some((token) => timingSafeEqual(digest(token), given));
}

export function preflight(request: Request): Response {
  const headers = {
    "Access-Control-Allow-Methods": "POST",
    "Access-Control-Allow-Headers": request.headers.get("access-control-request-headers") ?? "",
  };
  return new Response(null, { status: 204, headers });
}

/** Lets a page of an allowed origin read the response. */
export function readableBy(origin: string | null, response: Response): Response {
  if (!origin) return response;
  const copy = new Response(response.body, response);
  copy.headers.set("Access-Control-Allow-Origin", origin);
  copy.headers.set("Access-Control-Expose-Headers", "WWW-Authenticate, Mcp-Session-Id");
  copy.headers.append("Vary", "Origin");
  return copy;
}
