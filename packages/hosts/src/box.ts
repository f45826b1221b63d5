import type {
  BoxFile,
  BoxName,
  Diagnostic,
  Hook,
  HookFacts,
  JsonObject,
  Marketplace,
  Plugin,
  Reference,
  SupportEntry,
  Tool,
} from "@hostpack/core";
import type { Host } from "./host";
import type { Packing } from "./packing/packing";

export const SERVER_ENTRY = "server/index.cjs";

/** One folder layout. It touches no disk: `pack` only adds to the packing that it is given. */
export interface Box {
  name: BoxName;
  /** The hosts that read it. The first is its owner, whose scope decides which parts go in. */
  readers: readonly [Host, ...Host[]];
  cataloguePath: string;
  /** `source` is each plugin's folder from the marketplace's root, starting with `./`. */
  catalogue(marketplace: Marketplace, entries: readonly { plugin: Plugin; source: string }[]): JsonObject;
  /** How running code names a part to `host`. `ROOT_MARK` stands for the plugin's root. */
  runtimeName(plugin: Plugin, reference: Reference, host?: Host): string;
  /** The name of a skill's folder, where it may differ from the skill's own. */
  skillFolder?(plugin: Plugin, skill: string): string;
  /** Extra fields for a tool's entry in `tools/list`. */
  toolFields?(tool: Tool): JsonObject;
  pack(packing: Packing): void;
}

/** A hook's bundle, which the compiler must put at `path`. */
export interface HookProgram {
  hook: Hook;
  host: Host;
  path: string;
  resident: boolean;
  filter: Pick<HookFacts, "kinds" | "mcpPattern" | "mcpTools">;
}

export interface PackedBox {
  /** The plugin with only the parts that are in this box. */
  plugin: Plugin;
  files: BoxFile[];
  hookPrograms: HookProgram[];
  /** Whether the manifests name `SERVER_ENTRY`. */
  hasServer: boolean;
  /** Files that a command in the box names, with the source file that names them. */
  namedFiles: { path: string; namedIn: string }[];
  support: SupportEntry[];
  diagnostics: Diagnostic[];
}
