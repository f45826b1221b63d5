import type { HostName, JsonObject, PartKind } from "@hostpack/core";

function isTrue(value: unknown): boolean {
  return String(value).toLowerCase() === "true";
}

function asText(value: unknown): string | undefined {
  return value === undefined || value === null
    ? undefined
    : (typeof value === "string" ? value : JSON.stringify(value)).trim() || undefined;
}

function asList(value: unknown): unknown {
  return typeof value === "string" ? value.split(/[\s,]+/).filter(Boolean) : (value ?? undefined);
}

/** Splits frontmatter into what `define*` has an option for, and the rest. Its keys are those that authors already write. */
export function splitFrontmatter(
  kind: PartKind,
  hosts: readonly HostName[],
  frontmatter: JsonObject,
): { options: Record<string, unknown>; rest: JsonObject } {
  const rest = { ...frontmatter };
  const take = (key: string): unknown => {
    const value = rest[key];
    delete rest[key];
    return value ?? undefined;
  };
  const options: Record<string, unknown> = { description: asText(take("description")), hosts: asList(take("hosts")) };
  for (const host of hosts) options[host] = take(host);
  if (kind === "rule") {
    const paths = take("paths");
    // A comma inside braces is a part of the glob.
    options.paths = typeof paths === "string" ? paths.split(/,(?![^{]*\})/).map((each) => each.trim()) : paths;
    options.apply = take("apply");
  }
  const takesArguments = kind === "skill" || kind === "command";
  const names = asList(rest.arguments);
  if (takesArguments && Array.isArray(names) && names.every((name) => /^[a-z_][\w-]*$/i.test(asText(name) ?? ""))) {
    options.arguments = asList(take("arguments"));
  }
  if (kind === "skill") {
    options.whenToUse = asText(take("when_to_use") ?? take("whenToUse"));
    options.evals = take("evals");
    const userOnly = isTrue(take("disable-model-invocation"));
    // With both keys set nobody can start the skill. `invocation` cannot express that, so the second key stays as
    // written.
    const modelOnly = !userOnly && !isTrue(take("user-invocable") ?? true);
    options.invocation = take("invocation") ?? (userOnly ? "user" : modelOnly ? "model" : undefined);
  }
  return { options: Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)), rest };
}
