import type { Catalogue, HostView } from "@hostpack/host-kit/read";
import { atMember, child, holdsObject, type Report } from "@hostpack/host-kit/read";
import * as z from "zod";
import { checkComponents, checkName } from "./manifest";
import { descriptiveFields, MANIFEST_KEYS, manifestFields, person } from "./manifest-shape";

const REFUSAL = "Claude Code finds the marketplace invalid";
const git = z.object({
  ref: z.string().optional(),
  sha: z
    .string()
    .regex(/^[0-9a-f]{40}$/, "Give all 40 characters of the commit")
    .optional(),
});
const remoteSource = z.discriminatedUnion("source", [
  git.extend({ source: z.literal("github"), repo: z.string() }),
  git.extend({ source: z.literal("url"), url: z.string() }),
  git.extend({ source: z.literal("git-subdir"), url: z.string(), path: z.string() }),
  z.object({ source: z.literal("npm"), package: z.string() }),
  z.object({ source: z.enum(["archive", "command"]) }),
]);
const entryShape = manifestFields.extend({
  source: z.union([z.string(), z.object({})], "Give a ./path or a source object"),
  category: z.string().optional(),
  tags: z.array(z.string()).optional(),
  strict: z.boolean().optional(),
});
const catalogueShape = z.object({
  name: z.string().regex(/^[^\s/\\]+$/, "Use a name with no space or slash"),
  owner: person,
  plugins: z.array(entryShape),
});
const CATALOGUE_KEYS = [
  ...Object.keys(catalogueShape.shape),
  ...["$schema", "description", "version", "metadata", "renames"],
  ...["forceRemoveDeletedPlugins", "allowCrossMarketplaceDependenciesOn"],
];
const ENTRY_KEYS = [...MANIFEST_KEYS, ...Object.keys(entryShape.shape), "relevance"];

export function checkCatalogue(catalogue: Catalogue, report: Report): void {
  const isValid = report.shape("catalogue-invalid", catalogue, catalogueShape, REFUSAL);
  report.unknownKeys("manifest-key-ignored", catalogue, CATALOGUE_KEYS, "Claude Code");
  const metadata = child(catalogue, "metadata");
  if (!child(catalogue, "description") && !child(metadata, "description")) {
    report.warning("manifest-incomplete", "The marketplace has no description.", 'Add "description".', catalogue);
  }
  if (isValid && catalogue.entries.length === 0) {
    report.warning("manifest-incomplete", "The marketplace lists no plugin.", 'Add one to "plugins".', catalogue);
  }
  for (const entry of catalogue.entries) {
    report.unknownKeys("manifest-key-ignored", entry, ENTRY_KEYS, "Claude Code");
    report.shape("catalogue-invalid", entry, descriptiveFields, "The entry fails `claude plugin validate`", "warning");
    checkName(entry, report);
    const source = child(entry, "source");
    if (holdsObject(source)) report.shape("catalogue-invalid", source, remoteSource, REFUSAL);
    const path = entry.value.source;
    if (typeof path !== "string") continue;
    const hasBase = path === "." || path.startsWith("./") || child(metadata, "pluginRoot");
    if (hasBase && !path.split("/").includes("..")) continue;
    const fix = 'Start it with ./, from the folder that holds .claude-plugin, and use no "..".';
    report.error("catalogue-invalid", `Claude Code refuses the source "${path}".`, fix, atMember(entry, "source"));
  }
}

/** A marketplace entry may declare parts as a manifest does. */
export function checkEntry({ manifest }: HostView, report: Report): void {
  const { entry } = report.tree.source;
  if (!entry) return;
  checkComponents(entry, report);
  const key = ["skills", "agents", "commands", "hooks", "outputStyles"].find((name) => name in entry.value);
  if (!manifest || entry.value.strict !== false || key === undefined) return;
  const message = `The entry has "strict": false and sets "${key}" for a plugin with its own manifest, so Claude Code does not load it.`;
  report.error("catalogue-mismatch", message, 'Remove "strict": false, or that key.', entry);
}
