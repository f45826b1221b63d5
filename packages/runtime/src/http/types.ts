import type { BoxFacts, Context } from "@hostpack/core";
import type { ToolListing } from "../server/methods";
import type { ToolLoaders } from "../tools/call-tool";

/** What the build tells the HTTP server about itself. */
export interface HttpFacts extends BoxFacts, ToolListing {
  server: string;
  version: string;
  /** `server.url`; absent under `hostpack serve` for a plugin that has none. */
  url?: string;
  hasAuthorize: boolean;
  oauth?: OAuthFacts;
  wrappedOutputs: string[];
  /** A tool may ask its user. */
  asks?: boolean;
  /** The variables of the required settings. */
  requiredVariables: string[];
}

/** The `oauth` of `authorize.ts`. */
export interface OAuthFacts {
  authorizationServers: string[];
  scopes?: string[];
  /** The address that tokens are for. Under `hostpack serve` it is absent, and each request's own counts. */
  resource?: string;
}

/** The author's code. One bundle holds it all, so that `authorize` and the tools share their modules. */
export interface HttpProgram {
  tools: ToolLoaders;
  authorize?(): Promise<{ default: { run(request: Request, context: Context): unknown } }>;
}

export interface HandlerOptions {
  tokens?: readonly string[];
  allowAnonymous?: boolean;
  allowedHosts?: readonly string[];
  allowedOrigins?: readonly string[];
  maxBodyBytes?: number;
  path?: string;
  /** Set by an entry that knows that it listens on loopback alone. */
  loopback?: boolean;
}

export type Access = "token" | "authorize" | "token and authorize" | "anonymous" | "loopback" | "closed";

export interface Handler {
  fetch(request: Request): Promise<Response>;
  /** Who gets in. `"loopback"` is any program on this machine, and `"closed"` nobody. */
  access: Access;
  /** The variables of required settings that have no value. */
  missingVariables: string[];
}

/** A mistake of whoever starts the server. It is printed without a stack. */
export class SetupError extends Error {
  // The handler and the Node entry are bundled apart, and know it by name.
  override readonly name = "SetupError";
}
