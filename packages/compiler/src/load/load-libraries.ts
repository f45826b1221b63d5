import { type Diagnostic, warning } from "@hostpack/core";
import * as z from "zod/mini";
import { type Library, libraryError, openLibrary } from "../source/libraries";
import { checkOptions } from "./check-options";
import { type ConfigLoading, originOf } from "./loading";
import { useOption } from "./option-schemas";

/** What a config can put in a box besides parts. The plugin that uses the library decides these for itself. */
const NOT_TAKEN = ["mcpServers", "extensions"];

function checkLibrary({ definitions }: ConfigLoading, library: Library): Diagnostic[] {
  const config = Object(definitions.get(library.configFile ?? ""));
  if (config.kind === "marketplace")
    return [libraryError(library, `${library.from} is a marketplace.`, "Use one of its plugins' folders instead.")];
  const folders = library.root
    .filter(({ name, isFolder }) => isFolder && name === "native")
    .map(({ name }) => `${name}/`);
  return [...NOT_TAKEN.filter((option) => config[option]), ...folders].map((left) =>
    warning(
      "library-left-out",
      `The library ${library.from} has ${left}, which use does not take.`,
      "Copy what its parts need into this plugin.",
      library.where,
    ),
  );
}

/** The libraries that a config names: the plugin's own config, or that of the library `user`. */
export function librariesOf(loading: ConfigLoading, configFile: string | undefined, user?: Library): Library[] {
  const { tree, definitions, diagnostics } = loading;
  if (user) diagnostics.push(...checkLibrary(loading, user));
  const config = Object(definitions.get(configFile ?? ""));
  if (!configFile || config.kind !== "plugin" || !config.use) return [];
  const origin = originOf(loading, configFile);
  const where = { file: configFile, line: origin.lineOf(["use"]) };
  return (checkOptions(z.object({ use: useOption }), config, origin, diagnostics)?.use ?? []).flatMap((entry) => {
    const { from, except = [] } = typeof entry === "string" ? { from: entry } : entry;
    return openLibrary(tree, { from, except, where, user }, diagnostics) ?? [];
  });
}
