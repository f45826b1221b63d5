import type { Hook } from "@hostpack/core";
import { EVENT_RESULTS, isObject, isSharedEvent, type JsonObject, type ProsePart, type Skill } from "@hostpack/core";
import type { Packing } from "@hostpack/host-kit";
import { addClaudeStyleHooks, addIcon, anchoredMatcher, placeHooks } from "@hostpack/host-kit";
import { decodeText, mappingLines, readMapping } from "@hostpack/text";
import { codexLaunch } from "./launch";

// What Codex reads alike from its own box and from the Agent Plugins box.

const SKILL_METADATA = "agents/openai.yaml";
/** 0.177.3 caps this event's timeout, and warns about a longer one. */
const MAX_SESSION_END_SECONDS = 3;

/** Writes the hooks into `folder`. */
export function packCodexHooks(hooks: Hook[], packing: Packing, folder: string): void {
  const entries = placeHooks(packing, hooks, folder).map(({ hook, path, patterns, timeout }) => {
    const { matcher, ...options } = hook.blocks.codex ?? {};
    const takesContext =
      isSharedEvent(hook.event) && (EVENT_RESULTS[hook.event] as readonly string[]).includes("context");
    const handler = {
      type: "command",
      ...(path ? codexLaunch(packing, hook, path) : { command: hook.command }),
      timeout: hook.event === "SessionEnd" ? Math.min(timeout, MAX_SESSION_END_SECONDS) : timeout,
      onFailure: hook.onError === "deny" ? "block" : undefined,
      additionalContextLimit: takesContext ? 0 : undefined,
      ...options,
    };
    return { hook, matcher: anchoredMatcher(patterns) ?? (matcher as string | undefined), handler };
  });
  addClaudeStyleHooks(packing, `${folder}/hooks.json`, entries);
}

export function codexInterface(packing: Packing, iconFolder: string): JsonObject {
  const { name, displayName, description, author, homepage, blocks } = packing.plugin;
  const icon = addIcon(packing, iconFolder);
  return {
    displayName: displayName ?? name,
    shortDescription: description,
    developerName: author?.name,
    websiteURL: homepage,
    composerIcon: icon,
    logo: icon,
    ...(blocks.codex?.interface as JsonObject | undefined),
  };
}

/** Writes a skill's `agents/openai.yaml` if it needs one, keeping what the author's own file says. Call it last. */
export function addSkillMetadata(packing: Packing, name: string, part: ProsePart, hiddenFromModel: boolean): void {
  const { name: _name, description: _description, ...block } = part.blocks.codex ?? {};
  const generated: JsonObject = {
    ...block,
    ...(hiddenFromModel ? { policy: { allow_implicit_invocation: false } } : {}),
  };
  if (!Object.keys(generated).length) return;
  const path = `skills/${name}/${SKILL_METADATA}`;
  const own = (part as Skill).files?.find((file) => file.path === SKILL_METADATA);
  const source = own?.source ?? part.file;
  const merged: JsonObject = own ? { ...readMapping(decodeText(own.data, source), source, 1).frontmatter } : {};
  const before = JSON.stringify(merged);
  for (const [key, value] of Object.entries(generated)) {
    merged[key] = { ...(isObject(merged[key]) ? merged[key] : {}), ...(value as JsonObject) } as JsonObject;
  }
  if (JSON.stringify(merged) === before) return;
  if (own)
    packing.files.splice(
      packing.files.findLastIndex((file) => file.path === path),
      1,
    );
  packing.addText(path, `${mappingLines(merged).join("\n")}\n`, source);
}
