import { setTimeout as sleep } from "node:timers/promises";
import type { SkillDetection } from "@hostpack/host-kit/testing";
import type { ModelRequest } from "../host/types";

/** The author's model. Only this file uses the key: the host, the plugin and the model's commands never have it. */
export interface ModelAccess {
  baseUrl: string;
  model: string;
  key?: string;
}

/** No usable reply. `isLasting` when asking again would only fail again. */
export class ProviderError extends Error {
  constructor(
    message: string,
    readonly isLasting = false,
  ) {
    super(message);
  }
}

const RETRIES = 2;
const MAX_WAIT_SECONDS = 30;

export function withoutKey(text: string, { key }: ModelAccess): string {
  if (!key) return text;
  const forms = [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key)];
  return forms.reduce((rest, form) => rest.replaceAll(form, "[key]"), text);
}

function refusal(status: number, body: string): ProviderError {
  // Providers quote part of a key that they refuse.
  if (status === 401 || status === 403)
    return new ProviderError(`The provider refused the key (HTTP ${status}).`, true);
  const said = body.replace(/\s+/g, " ").trim().slice(0, 300);
  return new ProviderError(`The provider answered HTTP ${status}${said ? `: ${said}` : "."}`, !isPassing(status));
}

function isPassing(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** Sends a host's request to the author's provider, and returns the whole event stream. */
export async function askProvider(
  { authorize, passedHeaders, finished, query = "" }: SkillDetection,
  access: ModelAccess,
  { path, request, signal }: { path: string; request: ModelRequest; signal: AbortSignal },
): Promise<string> {
  const passed = Object.entries(request.headers).filter(([name]) => passedHeaders?.test(name));
  const headers = {
    ...Object.fromEntries(passed.map(([name, value]) => [name, String(value)])),
    ...(access.key && authorize(access.key)),
    "content-type": "application/json",
    accept: "text/event-stream",
  };
  const url = access.baseUrl.replace(/(\/v1)?\/*$/, "") + path + query;
  for (let attempt = 0; ; attempt++) {
    let response: Response;
    let body: string;
    try {
      // A redirect would take the key to an address that the author did not name.
      response = await fetch(url, {
        method: "POST",
        headers,
        body: JSON.stringify(request.body),
        redirect: "manual",
        signal,
      });
      body = await response.text();
    } catch (thrown) {
      const code = String(Object(Object(thrown).cause).code ?? "the connection failed");
      throw new ProviderError(`${url} gave no answer (${code}).`, /^(ECONNREFUSED|ENOTFOUND)$|CERT/.test(code));
    }
    if (response.ok && finished.test(body)) return body;
    if (response.ok) throw new ProviderError("The provider's reply was cut off, or is not in the format of this host.");
    if (!isPassing(response.status) || attempt === RETRIES) throw refusal(response.status, withoutKey(body, access));
    const asked = Number.parseFloat(response.headers.get("retry-after") ?? "");
    await sleep(1000 * Math.min(asked >= 0 ? asked : 2 ** attempt, MAX_WAIT_SECONDS), undefined, { signal });
  }
}
