import { isObject, type Payload } from "@hostpack/core";

export const MODERN_VERSION = "2026-07-28";
/** The versions that `initialize` can agree on, newest first. */
export const LEGACY_VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/** The only version that has batches. */
export const BATCH_VERSION = "2025-03-26";
export const META = "io.modelcontextprotocol/";

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const UNSUPPORTED_VERSION = -32022;

export type RequestId = string | number;

export class ProtocolError {
  constructor(
    readonly code: number,
    readonly message: string,
    readonly data?: object,
  ) {}
}

/** Throws the transport's own kind of protocol error, for code that is bundled apart from it. */
export type Refuse = (code: number, message: string, data?: object) => never;

export function isRequestId(value: unknown): value is RequestId {
  return typeof value === "string" || Number.isSafeInteger(value);
}

/** Each list is sent whole, so no cursor is one that this server gave out. */
export function cursorFault(params: { cursor?: unknown } | undefined): string | undefined {
  return params?.cursor ? "Invalid cursor: this list has one page." : undefined;
}

/** MCP leaves the id out where plain JSON-RPC would send null. */
export function errorLine(id: RequestId | undefined, error: ProtocolError): string {
  return JSON.stringify({ jsonrpc: "2.0", id, error });
}

/** Whether a request belongs to the stateless era. Throws when it claims to and breaks that era's rules. */
export function isModern(meta: Payload): boolean {
  const requested = meta[`${META}protocolVersion`];
  if (requested === undefined) return false;
  if (typeof requested !== "string") throw new ProtocolError(INVALID_PARAMS, "The protocol version must be a string.");
  if (requested !== MODERN_VERSION) {
    const supported = [MODERN_VERSION, ...LEGACY_VERSIONS];
    throw new ProtocolError(UNSUPPORTED_VERSION, "Unsupported protocol version.", { supported, requested });
  }
  if (!isObject(meta[`${META}clientCapabilities`])) {
    throw new ProtocolError(INVALID_PARAMS, `_meta lacks ${META}clientCapabilities.`);
  }
  return true;
}
