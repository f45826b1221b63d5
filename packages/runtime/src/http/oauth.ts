import type { Policy } from "./policy";
import type { OAuthFacts } from "./types";

// What MCP asks of a protected server: RFC 9728's metadata, and a challenge that points at it.

const WELL_KNOWN = "/.well-known/oauth-protected-resource";

function metadataPath(endpoint: string): string {
  return WELL_KNOWN + endpoint.replace(/\/$/, "");
}

/** Behind a proxy a request does not show the address that the client used, so a deployed server is told it. */
function resourceAt(endpoint: string, request: Request, { resource }: OAuthFacts): URL {
  return resource ? new URL(resource) : new URL(endpoint, request.url);
}

/** The metadata, if that is what the request asks for. Anyone may read it. */
export function metadataFor(request: Request, oauth: OAuthFacts, { paths }: Policy): Response | undefined {
  const { pathname } = new URL(request.url);
  const endpoint = pathname === WELL_KNOWN ? paths[0] : paths.find((each) => metadataPath(each) === pathname);
  if (!endpoint || !["GET", "HEAD"].includes(request.method)) return undefined;
  return Response.json({
    resource: resourceAt(endpoint, request, oauth).href,
    authorization_servers: oauth.authorizationServers,
    scopes_supported: oauth.scopes,
    bearer_methods_supported: ["header"],
  });
}

export function isMetadataPath(pathname: string): boolean {
  return pathname.startsWith(WELL_KNOWN);
}

/** Gives a 401 the `WWW-Authenticate` header that it must have, unless `authorize.ts` has written its own. */
export function withChallenge(response: Response, request: Request, oauth: OAuthFacts | undefined): Response {
  if (response.status !== 401 || response.headers.has("WWW-Authenticate")) return response;
  const copy = new Response(response.body, response);
  copy.headers.set("WWW-Authenticate", oauth ? challenge(request, oauth) : "Bearer");
  return copy;
}

function challenge(request: Request, oauth: OAuthFacts): string {
  const { origin, pathname } = resourceAt(new URL(request.url).pathname, request, oauth);
  const fields = [
    `resource_metadata="${origin}${metadataPath(pathname)}"`,
    oauth.scopes && `scope="${oauth.scopes.join(" ")}"`,
    request.headers.has("authorization") && 'error="invalid_token"',
  ];
  return `Bearer ${fields.filter(Boolean).join(", ")}`;
}
