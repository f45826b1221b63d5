import type { FoundJson, FoundServer, HostView } from "@hostpack/host-kit/read";
import {
  asText,
  atKey,
  atMember,
  checkDropped,
  checkMisplaced,
  checkPlaceholders,
  checkServerLaunch,
  checkSkillFolders,
  child,
  HOST_PLACEHOLDER,
  insidePath,
  isTrue,
  items,
  PLACEHOLDER_FIX,
  pathFault,
  type Report,
  usualSlips,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { CLAUDE_MANIFEST } from "../../../claude/box";

const manifestShape = z
  .object({
    name: z.string(),
    version: z.string().nullish(),
    description: z.string().nullish(),
    keywords: z.array(z.string()).optional(),
  })
  .partial();
const texts = z.record(z.string(), z.string());
const program = z.object({ command: z.string().min(1), args: z.array(z.string()).optional(), env: texts.optional() });

/** Codex's own layout. */
export function checkNative(plugin: HostView, report: Report): void {
  const { manifest } = plugin;
  if (manifest) report.shape("manifest-invalid", manifest, manifestShape, "Codex refuses the manifest");
  for (const key of ["skills", "hooks", "mcpServers", "commands", "apps"]) checkPaths(child(manifest, key), report);
  checkDropped(plugin.dropped, "Codex", report);
  checkSkillFolders(plugin, report);
  checkMisplaced(plugin, usualSlips(".codex-plugin", ["skills", "hooks/hooks.json", ".mcp.json"]), "Codex", report);
  checkPlaceholders(plugin.skills, HOST_PLACEHOLDER, "Codex", PLACEHOLDER_FIX, report);
  for (const server of plugin.servers) checkServer(server, report);

  // In a folder that also serves Claude Code, these are there for that host.
  const lost = report.tree.file(CLAUDE_MANIFEST) ? report.note.bind(report) : report.warning.bind(report);
  const skipped = plugin.dropped.commands;
  if (skipped[0]) {
    const message = `Codex skips ${skipped.length === 1 ? "this command" : `${skipped.length} commands; this one`} because ${skipped[0].dropped}.`;
    lost("part-unsupported", message, "To have these commands in Codex, turn them into skills.", {
      file: skipped[0].file,
    });
  }
  if (report.tree.under("agents").some((path) => /\.(?:md|toml)$/.test(path))) {
    lost(
      "part-unsupported",
      "Codex loads no agents from a plugin.",
      "To have these agents in Codex, turn them into skills.",
      {
        file: "agents",
      },
    );
  }
  if (report.tree.isFolder("bin")) {
    report.note("part-unsupported", "Codex does not put bin/ on the PATH.", "Have skills give the path to a script.", {
      file: "bin",
    });
  }
  for (const skill of plugin.skills) {
    if (!skill.modelInvocable || !isTrue(skill.frontmatter["disable-model-invocation"])) continue;
    const fix = "Set `policy.allow_implicit_invocation: false` in the skill's agents/openai.yaml.";
    const message = "Codex ignores `disable-model-invocation`, so its model may still pick this skill.";
    report.warning("frontmatter-key-ignored", message, fix, atKey(skill, "disable-model-invocation"));
  }
}

export function checkPaths(declared: FoundJson | undefined, report: Report): void {
  for (const path of items(declared)) {
    const fault = pathFault(path, report);
    if (fault === undefined) continue;
    const fix = "Give a path that starts with ./ and exists inside the plugin.";
    // Generators write `"skills": "./skills/"` whether or not there are any, and then nothing is lost.
    const isDefault = insidePath(asText(path.value) ?? "") === String(declared?.path.at(-1));
    report[isDefault ? "note" : "error"]("manifest-path-invalid", `Codex ignores a path: ${fault}.`, fix, path);
  }
}

function checkServer(server: FoundServer, report: Report): void {
  const shape = server.url === undefined ? program : z.object({ url: z.url() });
  if (!report.shape("server-invalid", server, shape, "Codex skips this server")) return;
  const cwd = asText(server.value.cwd);
  checkServerLaunch(
    server,
    { host: "Codex", roots: [], cwd: cwd && !cwd.includes("$") ? insidePath(cwd) : undefined },
    report,
  );
  for (const key of ["args", "env", "cwd"]) {
    const literal = (key === "args" ? /\$\{(?!\w*PLUGIN_ROOT\})[^}]*\}/ : /\$\{[^}]*\}/).exec(
      JSON.stringify(server.value[key] ?? ""),
    )?.[0];
    if (literal === undefined) continue;
    const message = `Codex leaves ${literal} as it is in "${key}" of the server "${server.name}".`;
    const fix = 'Set "cwd": "." for the plugin\'s files, and list the user\'s variables in "env_vars".';
    report[key === "cwd" ? "error" : "warning"]("variable-unfilled", message, fix, atMember(server, key));
  }
}
