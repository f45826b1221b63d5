import type { JsonObject } from "@hostpack/core";
import { flatName, MAX_DESCRIPTION } from "@hostpack/host-kit";
import {
  asObject,
  asText,
  asTexts,
  child,
  commonServer,
  type Fit,
  fromPluginRoot,
  insidePath,
  type LayoutImporter,
  type Prose,
  pruned,
  slug,
  without,
} from "@hostpack/host-kit/read";
import { claimsStandard } from "../../agent-plugins/read";
import { STANDARD_MANIFEST, STANDARD_SERVERS, standardSchema } from "../../agent-plugins/standard";
import { splitInterface } from "../../codex/read/import";
import { readCodex } from "../../codex/read/plugin";
import { OPENAI } from "../../codex/standard-box";
import { COPILOT_FOLDER } from "../pack-extension";
import { SKILL_NAME } from "../pack-skills";
import { readCopilot } from "./plugin";

const OWN_PATHS = /^(?:(?:com|dev|org|io|ai)(?:\.[a-z\d-]+)+\/|(?:plugin|mcp)\.json$)/;
/** Copilot CLI's names for groups of tools, in the names that a Markdown agent uses. */
const AGENT_TOOLS: [RegExp, string[]][] = [
  [/^(?:execute|shell|bash|powershell|runCommands)\b/i, ["Bash"]],
  [/^(?:read|view|codebase)\b/i, ["Read"]],
  [/^(?:edit|write|create)/i, ["Edit", "Write"]],
  [/^(?:search|grep|glob)\b/i, ["Grep", "Glob"]],
  [/^(?:web|fetch)/i, ["WebFetch", "WebSearch"]],
  [/^(?:agent|task)\b/i, ["Agent"]],
];

/** Ends at the last sentence that fits, or else at a word. Copilot CLI 1.0.102 counts UTF-16 units. */
function shortened(description: string): string {
  const head = description.slice(0, MAX_DESCRIPTION - 1).replace(/[\ud800-\udbff]$/, "");
  return /^.{500,}[.!?](?=\s)/s.exec(head)?.[0] ?? `${head.replace(/\s+\S{0,40}$/, "")}…`;
}

function fitSkill({ name, frontmatter, original, skills }: Prose): Fit {
  const [block, changes]: [JsonObject, string[]] = [{}, []];
  // Hosts call a skill by its frontmatter's name here, and the standard wants the folder to match.
  const called = original?.name ?? name;
  const wanted = SKILL_NAME.test(called) ? called : slug(called);
  const twins = [...skills].filter((other) => other !== name && slug(other) === wanted);
  if (wanted !== name && (!wanted || twins.length))
    return { unfit: "the Agent Skills standard does not allow its name, and no free name is near it" };
  if (wanted !== name) block.name = wanted;
  if (wanted !== called) changes.push(`is called ${wanted}, since the Agent Skills standard does not allow its name`);

  const written = [frontmatter.description, frontmatter.when_to_use ?? frontmatter.whenToUse].filter(Boolean);
  const description = written.map((text) => (asText(text) ?? JSON.stringify(text)).trim()).join(" ");
  if (description.length > MAX_DESCRIPTION) {
    block.description = shortened(description);
    changes.push("has a shortened description, since the Agent Skills standard allows 1,024 characters");
  }
  return { block, changes };
}

/** Copilot's own tool and model names move into its block. */
function fitOwnAgent({ name, frontmatter: { tools, model, ...others } }: Prose): Fit {
  const names = asTexts(tools).flatMap((list) => list.split(/,\s*/));
  const granted = AGENT_TOOLS.flatMap(([pattern, mapped]) => (names.some((tool) => pattern.test(tool)) ? mapped : []));
  const isLimited = tools !== undefined && tools !== null && !names.includes("*");
  const frontmatter = { tools: isLimited ? (granted.length ? granted.join(", ") : []) : undefined, model: undefined };
  const block = { tools: tools === undefined || tools === null ? undefined : names, model: asText(model) };
  const own = Object.keys({ ...others, ...(Array.isArray(model) && { model }) }).filter(
    (key) => key !== "description" && !(key === "name" && others.name === name),
  );
  return { block, frontmatter, unfit: own.length ? `the build does not write its ${own.join(", ")}` : undefined };
}

/** Agent Plugins 1.0.0, as Copilot CLI 1.0.102 and Codex 0.177.3 read it. */
export const agentPluginsImporter: LayoutImporter = {
  read: (files) =>
    [readCopilot, readCodex]
      .flatMap((read) => read({ ...files, links: [] }) ?? [])
      .filter(({ layout }) => layout === "agent-plugins"),
  older: {
    manifests: [STANDARD_MANIFEST, ".plugin/plugin.json", ".github/plugin/plugin.json"],
    isCurrent: (tree) =>
      claimsStandard(tree) ||
      !tree.json(STANDARD_MANIFEST) ||
      tree.under(".").some((path) => path !== STANDARD_MANIFEST && OWN_PATHS.test(path)),
    ownHooks(tree, { hooks }) {
      const paths = typeof hooks === "string" ? [insidePath(hooks) ?? ""] : ["hooks.json", "hooks/hooks.json"];
      const path = paths.find((each) => tree.file(each)) ?? "";
      // Only Copilot CLI has events that start with a small letter.
      const events = Object.keys(asObject(child(tree.json(path), "hooks")?.value) ?? {});
      return events.some((event) => /^[a-z]/.test(event)) ? tree.file(path) : undefined;
    },
  },
  ownPaths: OWN_PATHS,
  partPath: (kind, name) =>
    kind === "skill" ? `skills/${name}` : `${COPILOT_FOLDER}/${kind}s/${name}${kind === "agent" ? ".agent" : ""}.md`,

  renamesFolder: true,
  fit(prose) {
    const { kind, name, original, skills } = prose;
    if (kind === "skill") return fitSkill(prose);
    if (kind === "agent" && original) return fitOwnAgent(prose);
    // The build reports the other keys that it does not write; an older layout's file has no place to stay in.
    if (kind === "agent") return prose.isOlder ? { ...fitOwnAgent(prose), unfit: undefined } : {};
    if (original && flatName(name) !== original.name.replaceAll(":", "-")) return { block: { name: original.name } };
    if (original || !skills.has(flatName(name)) || !slug(name)) return {};
    const called = `${slug(name)}-command`;
    return { block: { name: called }, changes: [`is called ${called}, since a skill has its name`] };
  },

  manifest({ extensions, ...rest }, entries) {
    const { [OPENAI]: openai, ...others } = asObject(extensions) ?? {};
    const listing = splitInterface(asObject(openai)?.interface, entries);
    const ours = pruned(without(asObject(openai) ?? {}, ["interface", "hooks"]));
    const isTyped = ([key, value]: [string, unknown]): boolean =>
      /^[a-z\d-]+(\.[a-z\d-]+)+$/i.test(key) && asObject(value) !== undefined;
    const typed = Object.fromEntries(Object.entries({ ...others, [OPENAI]: ours }).filter(isTyped));
    const untyped = { ...without(others, Object.keys(typed)), [OPENAI]: pruned({ interface: listing.rest }) };
    return {
      options: { extensions: Object.keys(typed).length ? typed : undefined, codex: listing.block },
      rest: { ...rest, extensions: pruned(untyped) },
    };
  },

  hooksFile: (host) =>
    host === "codex"
      ? { path: `${OPENAI}/hooks.json`, manifest: { extensions: { [OPENAI]: { hooks: `./${OPENAI}/hooks.json` } } } }
      : { path: `${COPILOT_FOLDER}/hooks/hooks.json` },
  // For Copilot CLI the spelling of an event picks the payload, and its block has no matcher.
  typesHook: (host) => host === "codex",

  serversFile: { path: STANDARD_SERVERS, head: { $schema: standardSchema("mcp") } },
  server({ value: { cwd, ...entry } }, has) {
    const startsInRoot = /^(?:\.|\$\{PLUGIN_ROOT\})\/?$/.test(asText(cwd) ?? ".");
    const typed = commonServer(entry, (word) => (startsInRoot ? fromPluginRoot(word, has) : word));
    if (!typed || startsInRoot) return typed;
    return { ...typed, rest: { ...typed.rest, cwd }, bound: "it depends on the folder in which it starts" };
  },
  serverFault: ({ command }) =>
    command !== undefined && !/^(?:(?:\.|\$\{PLUGIN_ROOT\})\/[^$]+|[^\s/\\$]+)$/.test(command)
      ? "the standard takes only a bare name or one of the plugin's files as a command"
      : undefined,
};
