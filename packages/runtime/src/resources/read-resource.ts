import { type ResourceContext, resourceKey, runAt } from "@hostpack/core";
import { describeError } from "../process/describe-error";
import { INTERNAL_ERROR, INVALID_PARAMS } from "../server/protocol";
import type { ToolCaller } from "../tools/call-tool";
import { isText } from "../tools/results";
import { matchUri } from "./match-uri";

interface Listed {
  name: string;
  mimeType?: string;
}

/** What the build computes, so that listing runs none of the author's code. */
export interface ResourceListing {
  resources?: (Listed & { uri: string })[];
  resourceTemplates?: (Listed & { uriTemplate: string })[];
}

export interface ResourceSource extends Pick<ToolCaller, "loadTools" | "onFailure"> {
  listing: ResourceListing;
}

interface LoadedResource {
  read(values: Record<string, string>, context: ResourceContext): unknown;
}

export type Contents = { uri: string; mimeType?: string } & ({ text: string } | { blob: string });
export type Reading = { contents: Contents[] } | { error: { code: number; message: string; data: { uri: string } } };

/** The most fixed text wins, so that `notes://{id}.md` comes before `notes://{id}`, whatever their files are named. */
function find(
  { resources = [], resourceTemplates = [] }: ResourceListing,
  uri: string,
): (Listed & { values: Record<string, string> }) | undefined {
  const fixed = resources.find((each) => each.uri === uri);
  if (fixed) return { ...fixed, values: {} };
  const matches = resourceTemplates.flatMap((template) => {
    const values = matchUri(template.uriTemplate, uri);
    return values
      ? [{ ...template, values, rank: template.uriTemplate.replace(/\{\w+\}/g, " ").replace(/\{.*\}/, "").length }]
      : [];
  });
  return matches.sort((a, b) => b.rank - a.rank)[0];
}

/** `resources/read`, for both transports. It never throws. */
export async function readResource(
  { listing, loadTools, onFailure }: ResourceSource,
  uri: string,
  context: ResourceContext,
): Promise<Reading> {
  const fail = (code: number, message: string): Reading => ({ error: { code, message, data: { uri } } });
  const found = find(listing, uri);
  if (!found) return fail(INVALID_PARAMS, `Resource not found: ${uri}`);
  const { name, mimeType, values } = found;
  try {
    const loader = (await loadTools())[resourceKey(name)];
    if (!loader) throw new Error("its code is missing from the box");
    const resource = (await loader()).default as unknown as LoadedResource;
    const read = await runAt({ context }, () => resource.read(values, context));
    if (read === undefined) return fail(INVALID_PARAMS, `Resource not found: ${uri}`);
    if (isText(read)) return { contents: [{ uri, mimeType, text: String(read) }] };
    if (read instanceof Uint8Array)
      return { contents: [{ uri, mimeType, blob: Buffer.from(read).toString("base64") }] };
    throw new Error("it returned neither text nor bytes");
  } catch (thrown) {
    if (thrown instanceof Error && thrown.name === "ToolError") return fail(INTERNAL_ERROR, describeError(thrown));
    const failure = `The resource ${name} failed: ${describeError(thrown)}`;
    onFailure?.(name, failure);
    return fail(INTERNAL_ERROR, failure);
  }
}
