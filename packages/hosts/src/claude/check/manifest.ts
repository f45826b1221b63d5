import { z } from "zod";
import { pathFault } from "../../found/check/loading";
import { atMember, type Report } from "../../found/check/report";
import type { FoundJson, FoundPlugin } from "../../found/model";
import { asText, child, insidePath, items } from "../../found/values";
import { CLAUDE_DEFAULTS, CLAUDE_MANIFEST } from "../read";

const map = z.record(z.string(), z.unknown());
const paths = z.union([z.string(), z.array(z.string())], "Give a path or a list of paths");
const pathOrInline = z.union(
  [z.string(), map, z.array(z.union([z.string(), map]))],
  "Give a path, an object or a list of them",
);

const setting = z.strictObject({
  type: z.enum(["string", "number", "boolean", "directory", "file"]),
  title: z.string(),
  description: z.string(),
  default: z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).optional(),
  required: z.boolean().optional(),
  sensitive: z.boolean().optional(),
  multiple: z.boolean().optional(),
  options: z.array(z.unknown()).optional(),
  min: z.number().optional(),
  max: z.number().optional(),
});

export const person = z.object({ name: z.string().min(1), email: z.string().optional(), url: z.string().optional() });

/** The fields of a manifest, which a marketplace entry may have too. */
export const manifestFields = z
  .object({
    version: z.string(),
    description: z.string(),
    displayName: z.string(),
    author: person,
    homepage: z.url(),
    repository: z.string(),
    license: z.string(),
    keywords: z.array(z.string()),
    defaultEnabled: z.boolean(),
    dependencies: z.array(z.union([z.string(), z.object({ name: z.string() })])),
    userConfig: z.record(
      z.string().regex(/^[A-Za-z_]\w*$/),
      setting,
      "Use only letters, digits and _ in a setting's key",
    ),
    skills: paths,
    agents: paths,
    outputStyles: paths,
    commands: pathOrInline,
    hooks: pathOrInline,
    mcpServers: pathOrInline,
    lspServers: pathOrInline,
  })
  .partial()
  .extend({ name: z.string().min(1) });

export const MANIFEST_KEYS = [
  ...Object.keys(manifestFields.shape),
  ...[
    "$schema",
    "metadata",
    "icon",
    "documentationUrl",
    "supportUrl",
    "privacyPolicyUrl",
    "termsOfServiceUrl",
    "engines",
  ],
  ...["network", "workflows", "channels", "settings", "types", "binaries", "experimental", "monitors", "themes"],
];

export function checkManifest({ manifest }: FoundPlugin, report: Report): void {
  if (!manifest) {
    if (report.tree.file(CLAUDE_MANIFEST) || report.tree.source.entry) return;
    const message =
      "The plugin has no manifest, so it has no version and takes its folder's name. Only Claude Code installs it.";
    report.warning("manifest-missing", message, `Add ${CLAUDE_MANIFEST} with a name and a version.`);
    return;
  }
  report.shape("manifest-invalid", manifest, manifestFields, "Claude Code finds the manifest invalid");
  report.unknownKeys("manifest-key-ignored", manifest, MANIFEST_KEYS, "Claude Code");
  for (const key of ["monitors", "themes"].filter((name) => name in manifest.value)) {
    const message = `Claude Code wants "${key}" under "experimental".`;
    report.warning("manifest-key-ignored", message, "Move it there.", atMember(manifest, key));
  }
  const missing = ["version", "description", "author"].filter((key) => manifest.value[key] === undefined);
  if (missing.length > 0) {
    const fix = "Add what is missing; users see it when they choose and update plugins.";
    report.warning("manifest-incomplete", `The manifest has no ${missing.join(", no ")}.`, fix, {
      file: manifest.file,
    });
  }
  checkName(manifest, report);
  for (const [key, fallback] of Object.entries(CLAUDE_DEFAULTS)) {
    const declared = items(child(manifest, key) ?? child(child(manifest, "experimental"), key));
    for (const path of declared) checkPath(key, path, report);
    if (declared.length > 0 && ["agents", "commands", "outputStyles"].includes(key))
      checkShadowed(key, fallback, declared, report);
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
  if (/(?:^|-)(?:claude|anthropics?)(?:-|$)|^cc-plugin-/i.test(name)) {
    const message = `The name "${name}" passes for one of Anthropic's, and \`claude plugin validate\` objects to it.`;
    report.warning("plugin-name-reserved", message, fix, place);
  }
}

function checkPath(key: string, declared: FoundJson, report: Report): void {
  const path = asText(declared.value);
  if (path === undefined || path.startsWith("https://") || (key === "skills" && path === ".")) return;
  const wrongKind =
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
