import type { Host } from "../adapter";
import type { HostChecks } from "./check/report";
import type { ContextCost } from "./context-cost";
import type { LayoutImporter } from "./import";
import type { FoundHook, FoundMarkdown, FoundServer, HostView, PluginFiles } from "./model";
import type { FileTree } from "./tree";

/** What one host makes of a plugin's files, whoever wrote them. */
export interface HostReader {
  /** Undefined when the host would not take the folder for a plugin. */
  read(files: PluginFiles): HostView | undefined;
  checks: HostChecks;
  contextCost: ContextCost;
  /** Turns its own layout into a source tree. `import` has no config, so it uses only the built-in hosts. */
  importer?: LayoutImporter;
  /** The paths that its box has for itself, which `import` keeps other files away from. */
  generatedPaths?: RegExp;
  /** The catalogues that it looks for; the first that exists wins. */
  catalogues?: readonly string[];
  /** For a layout that needs no manifest: the paths that show a folder to be a plugin. */
  partPlaces?: readonly string[];
  /** For a manifest whose name other programs use too: whether this one is meant for the host. */
  claimsManifest?(tree: FileTree): boolean;
  /** Any project may have a file of that name, as with `package.json`, so it means nothing unless it is claimed. */
  manifestIsCommon?: boolean;
  /** Hooks that start when a skill or command is used. */
  partHooks?(part: FoundMarkdown): FoundHook[];
  /** A shell line that it runs on a server's behalf. */
  serverHelper?(server: FoundServer): string | undefined;
}

/** A host whose reader has been loaded. */
export interface ReadingHost extends Host {
  reader: HostReader;
}
