import { type Context, define, type MaybePromise } from "@hostpack/core";

/** What `run` returns to turn a caller away. */
type Refusal = Response | false | null | undefined;

/**
 * What `defineAuthorize` returns.
 * @example const everyone: Authorize<true> = defineAuthorize({ run: () => true as const });
 */
export interface Authorize<Auth = unknown> {
  readonly kind: "authorize";
  /** Tells clients where their user signs in, as MCP asks of a protected server. `run` still has to verify the token. */
  oauth?: {
    /** The issuer URL of each OAuth server whose tokens `run` accepts. */
    authorizationServers: readonly string[];
    /** The scopes that a client should ask for. */
    scopes?: readonly string[];
  };
  /**
   * Decides on one HTTP request, which comes without its body. A falsy result is answered with 401, a `Response` is
   * sent as it is, and a throw is answered with 500. Any other result lets the caller in and becomes `context.auth`.
   */
  run(request: Request, context: Context): MaybePromise<Auth | Refusal>;
}

/**
 * The type of `context.auth` under an `authorize.ts`. It includes `undefined`, which a tool sees in the local boxes.
 * @example
 * import type authorize from "../authorize";
 * const user = context.auth as AuthOf<typeof authorize>;
 */
export type AuthOf<Definition> =
  Definition extends Authorize<infer Auth> ? Exclude<Auth, Refusal | "" | 0> | undefined : never;

/**
 * The default export of `authorize.ts`, beside the config: who may call the tools over HTTP. It ships only in the
 * deployable server, never in a box.
 * @example
 * export default defineAuthorize({
 *   run: (request) => findUserByKey(request.headers.get("authorization")),
 * });
 */
export function defineAuthorize<Auth>(authorize: Omit<Authorize<Auth>, "kind">): Authorize<Auth> {
  return define("authorize", authorize);
}
