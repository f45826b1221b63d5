import type { Payload, ResourceContext } from "@hostpack/core";
import { cursorFault, INVALID_PARAMS, METHOD_NOT_FOUND, type Refuse } from "../server/protocol";
import { type ResourceSource, readResource } from "./read-resource";

/** The `resources/` methods on stdio. They are a file of their own, which only a box with resources has. */
export function resourceMethod(
  source: ResourceSource,
  method: string,
  params: Payload,
  context: ResourceContext,
  refuse: Refuse,
): object | Promise<object> {
  const { resources, resourceTemplates } = source.listing;
  const fault = cursorFault(params);
  if (fault) refuse(INVALID_PARAMS, fault);
  if (method === "resources/list") return { resources };
  if (method === "resources/templates/list") return { resourceTemplates };
  if (method !== "resources/read") refuse(METHOD_NOT_FOUND, `Unknown method: ${method}`);
  if (typeof params.uri !== "string") refuse(INVALID_PARAMS, "uri must be a string.");
  // The author's code must not start before the server has taken over stdout, which it does once this returns.
  return Promise.resolve(params.uri).then(async (uri) => {
    const reading = await readResource(source, uri, context);
    return "error" in reading ? refuse(reading.error.code, reading.error.message, reading.error.data) : reading;
  });
}
