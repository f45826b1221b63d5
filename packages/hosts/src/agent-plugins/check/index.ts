import type { FoundServer, HostView } from "@hostpack/host-kit/read";
import {
  asText,
  atMember,
  checkDropped,
  checkMisplaced,
  checkPlaceholders,
  checkServerLaunch,
  checkSkillFolders,
  HOST_PLACEHOLDER,
  insidePath,
  members,
  PLACEHOLDER_FIX,
  type Report,
  usualSlips,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { readStandardServers } from "../read";
import { STANDARD_SERVERS, standardSchema } from "../standard";
import { checkStandardSkill } from "./skills";

const HOST = "A host of Agent Plugins";
const text = z.string().optional();
const manifestShape = z.object({
  $schema: z.literal(
    standardSchema("plugin"),
    `Write ${standardSchema("plugin")}: hosts refuse a version that they do not know, as Codex does 1.1.0`,
  ),
  name: z
    .string()
    .regex(
      /^(?!.*(?:--|\.\.))[a-z0-9](?:[a-z0-9.-]{0,62}[a-z0-9])?$/,
      "Use up to 64 lower-case letters, digits, and single dots or hyphens between them",
    ),
  version: text,
  description: text,
  homepage: text,
  repository: text,
  license: text,
  keywords: z.array(z.string()).optional(),
  author: z.strictObject({ name: text, email: text, url: text }).optional(),
  extensions: z.record(z.string(), z.object({})).optional(),
});

/** What Agent Plugins 1.0.0 asks in every host. Its findings name no host, so those of several hosts merge. */
export function checkStandard(plugin: HostView, report: Report): void {
  const { manifest } = plugin;
  if (manifest) {
    report.shape("manifest-invalid", manifest, manifestShape, "The manifest breaks Agent Plugins 1.0.0");
    report.unknownKeys("manifest-key-ignored", manifest, Object.keys(manifestShape.shape), HOST);
  }
  const { servers } = readStandardServers(report.tree);
  const skills = plugin.dropped.skills.filter(({ file }) => !/^skills\/[^/]+\/SKILL\.md$/.test(file));
  checkDropped({ skills, hooks: [], servers: servers.filter(({ dropped }) => dropped) }, HOST, report);
  for (const skill of [...plugin.skills, ...plugin.dropped.skills])
    if (!skills.includes(skill)) checkStandardSkill(skill, report);
  checkSkillFolders(plugin, report);
  checkMisplaced(plugin, { ...usualSlips(".", ["skills"]), ".mcp.json": STANDARD_SERVERS }, HOST, report);
  checkPlaceholders(plugin.skills, HOST_PLACEHOLDER, HOST, PLACEHOLDER_FIX, report);

  const working = servers.filter(({ dropped }) => !dropped);
  for (const server of working) checkServer(server, report);
  const local = working.find(({ command }) => command !== undefined);
  if (local) {
    const message =
      "The agent host substructure starts no local (stdio) servers, so the plugin's tools are absent there.";
    report.note(
      "hosted-stdio-skipped",
      message,
      "For the tools to work there, deploy the server and give its URL.",
      local,
    );
  }
}

function checkServer(server: FoundServer, report: Report): void {
  const written = asText(server.value.cwd) ?? "./";
  const cwd = written.includes("PLUGIN_DATA") ? undefined : insidePath(written.replace("${PLUGIN_ROOT}", "."));
  checkServerLaunch(server, { host: "the standard", roots: ["PLUGIN_ROOT"], cwd }, report);
  for (const [key, member] of members(server)) {
    const isExpanded = key === "args" || key === "env" || key === "cwd";
    const literal = (isExpanded ? /\$\{(?!\w*PLUGIN_ROOT\}|PLUGIN_DATA\})[^}]*\}/ : /\$\{[^}]*\}/).exec(
      JSON.stringify(member.value),
    )?.[0];
    if (literal === undefined) continue;
    const message = `The standard leaves ${literal} as it is in "${key}" of the server "${server.name}"; only some hosts fill it in.`;
    report.warning("variable-unfilled", message, "Have the server read the value itself.", atMember(server, key));
  }
}
