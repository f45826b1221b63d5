import { DiagnosticError, error } from "@hostpack/core";
import { IN_PROCESS_HOOKS_FILE } from "@hostpack/host-kit";
import { asText, commonServer, FileTree, type LayoutImporter } from "@hostpack/host-kit/read";
import { ARGUMENT_SLOT, SERVERS_FILE } from "../layout";
import { adopt } from "./adopt";
import { claimsManifest, readLayout } from "./plugin";

function withoutSlots(body: string): string {
  return body.replace(ARGUMENT_SLOT, (_slot, index?: string) => (index ? `$ARGUMENTS[${index}]` : "$ARGUMENTS"));
}

export const importer: LayoutImporter = {
  adopt(files, diagnostics) {
    if (!claimsManifest(new FileTree(files))) return adopt(files, diagnostics);
    const message = `${files.name} is a box that hostpack built for OpenCode, and its code is compiled.`;
    throw new DiagnosticError(error("import-refused", message, "Start from the plugin's source."));
  },
  read(files) {
    const reading = readLayout(new FileTree(files));
    return [{ ...reading, commands: reading.commands.map((each) => ({ ...each, body: withoutSlots(each.body) })) }];
  },
  ownPaths: /^\.opencode\//,
  partPath: (kind, name) => `${kind}s/${name}${kind === "skill" ? "" : ".md"}`,
  toolWords: /\b(?:todowrite|todoread|webfetch|apply_patch)\b/g,

  fit({ kind, frontmatter }) {
    const model = kind === "agent" ? asText(frontmatter.model) : undefined;
    return model?.includes("/") ? { block: { model }, frontmatter: { model: undefined } } : {};
  },
  rule: () => ({ apply: "always" }),
  manifest: () => ({ options: {}, rest: {} }),

  hooksFile: () => ({ path: IN_PROCESS_HOOKS_FILE }),
  typesHook: () => false,

  serversFile: { path: SERVERS_FILE },
  server: ({ value }) => commonServer(value, (text) => text),
  serverFault: () => undefined,
};
