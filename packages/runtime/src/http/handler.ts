import type { Context } from "@hostpack/core";
import { readRequestBody } from "@modelcontextprotocol/server";
import { describeError } from "../process/describe-error";
import { ensureDataDir } from "../process/running";
import { INTERNAL_ERROR, PARSE_ERROR } from "../server/protocol";
import { hasToken, preflight, readableBy, refusal, refuseForeign, unauthorized } from "./gate";
import { createMcpEndpoint } from "./mcp";
import { isMetadataPath, metadataFor, withChallenge } from "./oauth";
import { resolvePolicy } from "./policy";
import { log, startHttpRunning } from "./running";
import type { Handler, HandlerOptions, HttpFacts, HttpProgram } from "./types";

const HEALTH_PATH = "/healthz";

async function readBody(request: Request, maxBytes: number): Promise<{ json: unknown } | Response> {
  try {
    const body = await readRequestBody(request, maxBytes);
    if (!body.tooLarge) return { json: JSON.parse(body.text) };
    const limit = maxBytes % 2 ** 20 ? `${maxBytes} bytes` : `${maxBytes / 2 ** 20} MB`;
    return refusal(413, `The message is over the limit of ${limit}.`);
  } catch {
    return refusal(400, "The body is not JSON.", undefined, PARSE_ERROR);
  }
}

/** Gives the `createHandler` that a built `handler.mjs` exports. */
export function handlerFactory(
  facts: HttpFacts,
  loadProgram: () => Promise<HttpProgram>,
  moduleUrl: string | undefined,
): (options?: HandlerOptions) => Handler {
  const { running, within } = startHttpRunning(facts, moduleUrl);
  const endpoint = createMcpEndpoint(facts, running, async () => (await loadProgram()).tools);
  const context: Context = {
    host: "unknown",
    projectDir: undefined,
    pluginRoot: running.root,
    get dataDir(): string {
      return ensureDataDir(running);
    },
    log,
  };

  async function authorize({ url, method, headers, signal }: Request): Promise<unknown> {
    const definition = await (await loadProgram()).authorize?.();
    // Without the body, which is not read until the caller has been let in.
    return definition?.default.run(new Request(url, { method, headers, signal }), context);
  }

  return (options = {}) => {
    const policy = resolvePolicy(facts, options);

    async function admit(request: Request): Promise<Response> {
      const { pathname } = new URL(request.url);
      const metadata = facts.oauth && metadataFor(request, facts.oauth, policy);
      if (metadata) return metadata;
      const isEndpoint = policy.paths.includes(pathname);
      if (request.method === "OPTIONS" && (isEndpoint || isMetadataPath(pathname))) return preflight(request);
      if (!isEndpoint) return refusal(404, `The MCP endpoint is ${policy.paths.at(-1)}.`);
      if (policy.tokens.length && !hasToken(request, policy.tokens)) return unauthorized();
      const auth = facts.hasAuthorize ? await authorize(request) : undefined;
      // By its tag, since a runtime may have more than one Response class, and a missed one would count as a yes.
      if (auth instanceof Response || Object(auth)[Symbol.toStringTag] === "Response") return auth as Response;
      if (auth instanceof Error) throw auth;
      if (facts.hasAuthorize && !auth) return unauthorized();
      if (request.method !== "POST") return refusal(405, "This server takes only POST.", { Allow: "POST" });
      const body = await readBody(request, policy.maxBodyBytes);
      return body instanceof Response ? body : endpoint(request, body.json, auth);
    }

    async function answer(request: Request): Promise<Response> {
      // A load balancer's probe names the server by its address.
      if (new URL(request.url).pathname === HEALTH_PATH) return new Response("ok\n");
      const refused = refuseForeign(request, policy);
      if (refused) return refused;
      const response = await admit(request).catch((thrown: unknown) => {
        log(`${facts.plugin}: a request failed: ${describeError(thrown)}`);
        return refusal(500, "The server failed. Its log has the reason.", undefined, INTERNAL_ERROR);
      });
      return readableBy(request.headers.get("origin"), withChallenge(response, request, facts.oauth));
    }

    return {
      access: policy.access,
      missingVariables: facts.requiredVariables.filter((name) => !process.env[name]),
      fetch: (request) => within(() => answer(request)),
    };
  };
}
