import type { FoundHook, HostChecks, Report } from "@hostpack/host-kit/read";
import {
  atKey,
  checkDropped,
  checkHookLaunch,
  checkMatcherSyntax,
  checkMisplaced,
  checkServerLaunch,
  checkSkillFolders,
  checkTimeoutInSeconds,
  usualSlips,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { CLAUDE_MANIFEST } from "../../claude/box";
import { facts } from "../facts";
import { HOOKS_FILE, SERVERS_FILE, serverName } from "../layout";

const { title } = facts;
const ROOTS = ["CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"];

// What Cursor's published schemas ask. They are closed, but it also loads Claude Code's files, so a stray key only warns.
const name = z.string().regex(/^[a-z\d]([a-z\d.-]*[a-z\d])?$/, "Use lower-case letters, digits, hyphens and dots");
const person = z.object({ name: z.string().min(1) });
const text = z.string().optional();
const texts = z.array(z.string()).optional();
const paths = z.union([z.string(), z.array(z.string())], "Give a path or a list of paths").optional();
const anything = z.unknown().optional();
const manifestShape = z.object({
  name,
  author: person.optional(),
  ...{ displayName: text, description: text, version: text, publisher: text, license: text, logo: text },
  ...{ homepage: text, repository: text, category: text, keywords: texts, tags: texts },
  ...{ commands: paths, agents: paths, skills: paths, rules: paths },
  ...{ hooks: anything, mcpServers: anything, minClientVersions: anything },
  variables: z.object({ type: z.literal("object") }).optional(),
});
const catalogueShape = z.object({
  name: z.string().min(1),
  owner: person.optional(),
  plugins: z.array(z.object({ name, source: z.union([z.string().min(1), z.object({})], "Give the plugin's path") })),
});

function checkHook(hook: FoundHook, report: Report): void {
  // These two start in the project, and all others in the plugin's folder.
  const cwd = /^(subagentS|s)top$/.test(hook.event) ? undefined : ".";
  checkHookLaunch(hook, { host: title, roots: ROOTS, cwd }, report);
  checkMatcherSyntax(hook, title, report);
  checkTimeoutInSeconds(hook, title, report);
}

export const cursorChecks: HostChecks = {
  install(plugin, report) {
    if (plugin.manifest) {
      report.shape("manifest-invalid", plugin.manifest, manifestShape, "Cursor's schema refuses the manifest");
      report.unknownKeys("manifest-key-ignored", plugin.manifest, Object.keys(manifestShape.shape), title);
    }
    checkDropped(plugin.dropped, title, report);
    checkSkillFolders(plugin, report);
    const places = ["skills", "agents", "commands", "rules", HOOKS_FILE, SERVERS_FILE];
    checkMisplaced(plugin, usualSlips(".cursor-plugin", places), title, report);
    for (const hook of plugin.hooks) checkHook(hook, report);
    for (const server of plugin.servers) checkServerLaunch(server, { host: title, roots: ROOTS }, report);
    // Beside Claude Code's manifest, the list is there for that host.
    if (report.tree.file(CLAUDE_MANIFEST)) return;
    for (const agent of plugin.agents.filter(({ frontmatter }) => frontmatter.tools !== undefined)) {
      const message = `${title} drops this list, and gives the agent every tool.`;
      report.warning("agent-tool-unknown", message, "To limit it, write readonly: true.", atKey(agent, "tools"));
    }
  },
  catalogue(catalogue, report) {
    report.shape("catalogue-invalid", catalogue, catalogueShape, "Cursor's schema refuses the marketplace");
  },
  entryFault: (entry, plugin) =>
    plugin && plugin.name !== entry
      ? `Cursor's validator wants the entry "${entry}" and its manifest, "${plugin.name}", to have one name.`
      : undefined,
  toolPrefix: (plugin, server) => `${serverName(plugin, server)}/`,
};
