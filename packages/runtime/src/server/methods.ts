import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  isObject,
  type Payload,
  type Questions,
  RESIDENT_TOOL,
  type ServerFacts,
  type ServerHost,
} from "@hostpack/core";
import { record } from "../process/log";
import { startRunning } from "../process/running";
import type { createDesk, Desk } from "../questions/desk";
import type { resourceMethod } from "../resources/index";
import type { ResourceListing } from "../resources/read-resource";
import { createToolCaller, type ToolLoaders } from "../tools/call-tool";
import type { ToolResult } from "../tools/results";
import { type Call, createToolContext, type ProgressReport } from "./call";
import {
  cursorFault,
  INVALID_PARAMS,
  isModern,
  isRequestId,
  LEGACY_VERSIONS,
  META,
  METHOD_NOT_FOUND,
  MODERN_VERSION,
  ProtocolError,
  type Refuse,
} from "./protocol";
import { callResidentHook } from "./resident";

/** `tools.json`, which the build computes so that listing runs none of the author's code. */
export interface ToolListing extends ResourceListing {
  instructions?: string;
  tools: { name: string }[];
}

export interface Methods {
  /** Throws a `ProtocolError`. Only what runs the author's code gives a promise. */
  handle(method: string, params: Payload, call: Call): object | Promise<object>;
  /** The version that `initialize` agreed on. */
  legacyVersion?: string;
  /** Present once a tool that may ask has been called. */
  desk?: Desk;
}

// The list never changes while a box is installed, but a client must not keep it across an update.
const CACHE_HINTS = { ttlMs: 0, cacheScope: "private" };

const refuse: Refuse = (code, message, data) => {
  throw new ProtocolError(code, message, data);
};

/** The MCP methods of the server in `folder`, in both protocol eras. */
export function createMethods(
  facts: ServerFacts,
  hosts: readonly ServerHost[],
  folder: string,
  send: (message: object) => void,
): Methods {
  const listing: ToolListing = JSON.parse(readFileSync(join(folder, "tools.json"), "utf8"));
  const { instructions, tools } = listing;
  const toolNames = new Set(tools.map(({ name }) => name));
  const serverInfo = { name: facts.server, version: facts.version };
  const modernFields = { resultType: "complete", _meta: { [`${META}serverInfo`]: serverInfo } };

  let host: ServerHost | undefined;
  // PLUGIN_DATA is the Agent Plugins standard's name, for hosts that we do not know.
  const running = startRunning(
    facts,
    folder,
    () => host?.dataDir(process.env, running.root) || process.env.PLUGIN_DATA,
  );
  const recognise = (client: unknown): void => {
    const name = isObject(client) ? client.name : undefined;
    host = hosts.find((each) => (facts.defaultHost ? each.host === facts.defaultHost : each.client === name));
    running.host = host?.host ?? "unknown";
    running.hostSettings = host?.settings;
    running.environmentWithheld = host?.withholdsEnvironment?.(process.env);
  };
  recognise(undefined);
  const capabilities = (): object => ({ tools: {}, resources: listing.resources && {}, ...host?.capabilities });
  let legacyCapabilities: unknown;

  const toolsFile = join(folder, facts.toolsFile);
  async function loadTools(): Promise<ToolLoaders> {
    if (toolsFile.endsWith(".cjs")) return require(toolsFile).tools;
    const { pathToFileURL } = require("node:url") as typeof import("node:url");
    return (await import(pathToFileURL(toolsFile).href)).tools;
  }
  const callTool = createToolCaller({
    wrappedOutputs: facts.wrappedOutputs,
    onFailure: (name, failure) => record("error", `tool ${name}`, failure),
    loadTools,
  });

  function traceLength(tool: string, result: ToolResult): ToolResult {
    const cap = facts.maxResultLengths?.[running.host];
    const length = result.content.reduce<number>(
      (sum, block) => sum + ((block as { text?: string }).text?.length ?? 0),
      0,
    );
    if (cap && length > cap)
      record("warning", `tool ${tool}`, `The result has ${length} characters, and the host cuts it at ${cap}.`);
    return result;
  }

  function startCall(params: Payload, meta: Payload, modern: boolean, call: Call): Promise<object> {
    const { name, arguments: input = {} } = params;
    if (!isObject(input)) throw new ProtocolError(INVALID_PARAMS, "arguments must be an object.");
    BEYOND_TOOLS: if (name === RESIDENT_TOOL && facts.resident) return callResidentHook(facts, running.root, input);
    if (typeof name !== "string") throw new ProtocolError(INVALID_PARAMS, "name must be a string.");
    if (!toolNames.has(name)) throw new ProtocolError(INVALID_PARAMS, `Unknown tool: ${name}`);
    const { progressToken } = meta;
    const report = isRequestId(progressToken)
      ? (progress: ProgressReport): void =>
          send({ method: "notifications/progress", params: { progressToken, ...progress } })
      : undefined;
    const start = (run: Call, reportTo: typeof report, questions?: Questions): Promise<object> => {
      const context = createToolContext(running, run, host?.projectDir(process.env, meta), reportTo);
      const caller = host?.caller?.(process.env, meta);
      return callTool(name, input, Object.assign(context, questions), run, caller).then((result) =>
        traceLength(name, result),
      );
    };
    BEYOND_TOOLS: if (facts.asks) {
      methods.desk ??= (require(join(folder, "questions.cjs")).createDesk as typeof createDesk)(refuse);
      const capabilities = modern ? meta[`${META}clientCapabilities`] : legacyCapabilities;
      return methods.desk.call({ params, modern, capabilities, signal: call.signal, report, send }, start);
    }
    return start(call, report);
  }

  const methods: Methods = {
    handle(method, params, call) {
      const meta = isObject(params._meta) ? params._meta : {};
      if (method === "initialize") {
        recognise(params.clientInfo);
        legacyCapabilities = params.capabilities;
        methods.legacyVersion = LEGACY_VERSIONS.find((each) => each === params.protocolVersion) ?? LEGACY_VERSIONS[0];
        return { protocolVersion: methods.legacyVersion, capabilities: capabilities(), serverInfo, instructions };
      }
      const modern = isModern(meta);
      if (modern && !host) recognise(meta[`${META}clientInfo`]);
      if (method === "tools/call") {
        const result = startCall(params, meta, modern, call);
        return modern ? result.then((fields) => ({ ...modernFields, ...fields })) : result;
      }
      BEYOND_TOOLS: if (listing.resources && method.startsWith("resources/")) {
        const onFailure = (name: string, failure: string): void => record("error", `resource ${name}`, failure);
        const context = createToolContext(running, call, host?.projectDir(process.env, meta));
        const serve: typeof resourceMethod = require(join(folder, "resources.cjs")).resourceMethod;
        const result = serve({ listing, loadTools, onFailure }, method, params, context, refuse);
        const dress = (fields: object): object => (modern ? { ...fields, ...CACHE_HINTS, ...modernFields } : fields);
        return result instanceof Promise ? result.then(dress) : dress(result);
      }
      if (method === "tools/list") {
        const fault = cursorFault(params);
        if (fault) throw new ProtocolError(INVALID_PARAMS, fault);
        return modern ? { tools, ...CACHE_HINTS, ...modernFields } : { tools };
      }
      if (method === "server/discover") {
        if (!modern) throw new ProtocolError(INVALID_PARAMS, `_meta lacks ${META}protocolVersion.`);
        const supportedVersions = [MODERN_VERSION, ...LEGACY_VERSIONS];
        return { supportedVersions, capabilities: capabilities(), instructions, ...CACHE_HINTS, ...modernFields };
      }
      if (method === "ping" && !modern) return {};
      throw new ProtocolError(METHOD_NOT_FOUND, `Unknown method: ${method}`);
    },
  };
  return methods;
}
