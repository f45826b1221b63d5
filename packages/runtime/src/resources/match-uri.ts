import { URI_VARIABLE } from "@hostpack/core";

/** The values with which `template` gives `uri`. Each ends where the text after it first occurs, so time is linear. */
export function matchUri(template: string, uri: string): Record<string, string> | undefined {
  const [prefix = "", ...rest] = template.split(URI_VARIABLE);
  if (!uri.startsWith(prefix)) return undefined;
  const values: [string, string][] = [];
  let start = prefix.length;
  for (let index = 0; index < rest.length; index += 2) {
    const [variable = "", after = ""] = rest.slice(index);
    const end = index + 2 < rest.length ? uri.indexOf(after, start + 1) : uri.length - after.length;
    const value = uri.slice(start, end);
    if (end <= start || !uri.startsWith(after, end) || (variable[0] !== "+" && /[/?#]/.test(value))) return undefined;
    try {
      values.push([variable.replace("+", ""), decodeURIComponent(value)]);
    } catch {
      return undefined;
    }
    start = end + after.length;
  }
  return start === uri.length ? Object.fromEntries(values) : undefined;
}
