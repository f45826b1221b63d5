import type { FoundJson, HostView } from "@hostpack/host-kit/read";
import {
  asText,
  atMember,
  child,
  holdsObject,
  insidePath,
  items,
  members,
  pathFault,
  type Report,
} from "@hostpack/host-kit/read";
import { CLAUDE_MANIFEST } from "../../box";
import { isReservedName } from "../../reserved-name";
import { CLAUDE_DEFAULTS } from "../plugin";
import { descriptiveFields, inlineCommand, LENIENT_FIELDS, MANIFEST_KEYS, manifestFields } from "./manifest-shape";
import { languageServers } from "./servers";

const REFUSAL = "Claude Code refuses the manifest";

export function checkManifest({ manifest }: HostView, report: Report): void {
  if (!manifest) {
    if (report.tree.file(CLAUDE_MANIFEST) || report.tree.source.entry) return;
    const message =
      "The plugin has no manifest, so it has no version and takes its folder's name. Only Claude Code installs it.";
    report.warning("manifest-missing", message, `Add ${CLAUDE_MANIFEST} with a name and a version.`);
    return;
  }
  report.shape("manifest-invalid", manifest, manifestFields, REFUSAL);
  report.shape(
    "manifest-invalid",
    manifest,
    descriptiveFields,
    "The plugin loads, but fails `claude plugin validate`",
    "warning",
  );
  report.unknownKeys("manifest-key-ignored", manifest, MANIFEST_KEYS, "Claude Code");
  for (const key of ["monitors", "themes"].filter((name) => name in manifest.value)) {
    const message = `Claude Code wants "${key}" under "experimental".`;
    report.warning("manifest-key-ignored", message, "Move it there.", atMember(manifest, key));
  }
  const experimental = child(manifest, "experimental");
  if (experimental)
    report.unknownKeys("manifest-key-ignored", experimental, ["monitors", "themes", "evals"], "Claude Code");
  for (const [key, shape] of Object.entries(LENIENT_FIELDS)) {
    if (shape.optional().safeParse(manifest.value[key]).success) continue;
    const fix = 'Write it like "engines": { "claude-code": ">=2.1.0" }, "network": { "hosts": [] } or "metadata": {}.';
    report.warning("manifest-key-ignored", `Claude Code ignores "${key}" in this shape.`, fix, atMember(manifest, key));
  }
  const missing = ["version", "description", "author"].filter((key) => manifest.value[key] === undefined);
  if (missing.length > 0) {
    const fix = "Add what is missing; users see it when they choose and update plugins.";
    report.warning("manifest-incomplete", `The manifest has no ${missing.join(", no ")}.`, fix, {
      file: manifest.file,
    });
  }
  checkName(manifest, report);
  checkComponents(manifest, report);
}

/** The keys of a manifest or a marketplace entry that say where parts are. */
export function checkComponents(holder: FoundJson, report: Report): void {
  for (const [key, fallback] of Object.entries({ ...CLAUDE_DEFAULTS, workflows: "workflows" })) {
    const declared = items(child(holder, key) ?? child(child(holder, "experimental"), key));
    for (const value of declared) {
      if (holdsObject(value)) checkInline(key, value, report);
      else checkPath(key, value, report);
    }
    if (declared.length > 0 && ["agents", "commands", "outputStyles"].includes(key))
      checkShadowed(key, fallback, declared, report);
  }
}

function checkInline(key: string, inline: FoundJson, report: Report): void {
  if (key === "lspServers") report.shape("component-invalid", inline, languageServers, REFUSAL);
  if (key === "mcpServers" && child(inline, key)) {
    report.error(
      "manifest-invalid",
      `${REFUSAL}: "mcpServers" holds a second "mcpServers".`,
      "Put the servers straight under the first.",
      inline,
    );
  }
  for (const [, command] of key === "commands" ? members(inline) : []) {
    const source = child(command, "source");
    if (report.shape("manifest-invalid", command, inlineCommand, REFUSAL) && source) checkPath(key, source, report);
  }
}

export function checkName(holder: FoundJson, report: Report): void {
  const name = asText(child(holder, "name")?.value);
  if (!name) return;
  const place = atMember(holder, "name");
  const fix = "Use lower-case words joined by hyphens, around a name of your own.";
  if (/[\s/\\]/.test(name))
    report.error(
      "plugin-name-invalid",
      `Claude Code refuses the name "${name}": it holds a space or a slash.`,
      fix,
      place,
    );
  else if (!/^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name))
    report.warning("plugin-name-invalid", `The name "${name}" is not kebab-case.`, fix, place);
  // Only the validator objects: Anthropic's own plugins load under such names.
  if (isReservedName(name)) {
    const message = `The name "${name}" could be mistaken for one of Anthropic's, and \`claude plugin validate\` objects to it.`;
    report.warning("plugin-name-reserved", message, fix, place);
  }
}

function checkPath(key: string, declared: FoundJson, report: Report): void {
  const path = asText(declared.value);
  if (path === undefined || path.startsWith("https://") || (key === "skills" && path === ".")) return;
  const wrongKind =
    (/^hooks|Servers$/.test(key) && !/\.(?:json|mcpb|dxt)$/.test(path) && `"${path}" is not a .json file`) ||
    (key === "agents" && !path.endsWith(".md") && `"${path}" is not a .md file`) ||
    (key === "skills" && report.tree.file(insidePath(path) ?? "") && `"${path}" is not a folder`);
  const fault = pathFault(declared, report) ?? wrongKind;
  if (!fault) return;
  const message = `Claude Code refuses the "${key}" path: ${fault}.`;
  report.error(
    "manifest-path-invalid",
    message,
    "Give a path that starts with ./ and exists inside the plugin.",
    declared,
  );
}

function checkShadowed(key: string, folder: string, declared: readonly FoundJson[], report: Report): void {
  const named = JSON.stringify(declared.map(({ value }) => value));
  if (named.includes(`./${folder}`) || !report.tree.under(folder).some((path) => path.endsWith(".md"))) return;
  const message = `The manifest's "${key}" replaces ${folder}/, so Claude Code loads nothing from that folder.`;
  report.warning("part-misplaced", message, `List its files under "${key}" too, or remove the key.`, declared[0]);
}
