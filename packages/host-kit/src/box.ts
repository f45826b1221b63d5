import type {
  BoxFile,
  BoxName,
  Diagnostic,
  DiagnosticCode,
  Hook,
  HookFacts,
  JsonObject,
  Marketplace,
  PartKind,
  PartOf,
  Plugin,
  Reference,
  SupportEntry,
  Tool,
} from "@hostpack/core";
import type { Host } from "./adapter";
import type { Packing, SupportSubject } from "./packing/packing";
import type { OtherServer } from "./packing/servers";
import type { InProcessHook } from "./runtime/entry-box";

export const SERVER_ENTRY = "server/index.cjs";

/**
 * What one host makes of each kind of part. An emitter adds files to the packing, and reports whatever is not simply
 * native. A kind that has no emitter is left out, and the build reports each part of that kind.
 */
export type Emitters = { [Kind in PartKind]?: (parts: PartOf<Kind>[], packing: Packing) => void } & {
  /** Somebody else's MCP server. The entry that it returns is kept in `packing.servers`. */
  server?(server: OtherServer, packing: Packing, subject: SupportSubject): JsonObject | undefined;
  settings?(subject: SupportSubject, packing: Packing): void;
};

/** One host's share of a box. It adds to the packing that it is given, and reads nothing from the disk. */
export interface BoxShare {
  emit: Emitters;
  /** Runs after the emitters. It writes the manifest, and whatever else depends on several kinds of part. */
  finish?(packing: Packing): void;
}

/** For a host that reads another host's box. Its emitters run after the owner's. */
export interface JoinedBox extends BoxShare {
  joins: BoxName;
}

/** A marketplace's list of plugins. */
export interface CatalogueFormat {
  path: string;
  /** `source` is each plugin's folder from the marketplace's root, starting with `./`. */
  write(marketplace: Marketplace, entries: readonly { plugin: Plugin; source: string }[]): JsonObject;
}

/** One folder layout. */
export interface Box extends BoxShare {
  name: BoxName;
  /** The JSON file that holds the plugin's `name` and `version`. */
  manifestPath: string;
  /** Left out when the host has no marketplaces. */
  catalogue?: CatalogueFormat;
  /** For a host that installs only from a repository's root: a release also puts the box on the branch `<box>/<plugin>`. */
  ownBranch?: boolean;
  /** For a format that holds only an MCP server. To choose it is to do without the other parts, so each gets only a note. */
  serverOnly?: boolean;
  /** For a box that users install as a zip with an ending of its own: a release calls it `<plugin>-<version>.<ending>`. */
  archiveExtension?: string;
  /** Programs that install this box and run none of its hooks, each with the version that showed it. */
  hooksIgnoredBy?: readonly string[];
  /** How running code names a part to `host`. `ROOT_MARK` stands for the plugin's root. */
  runtimeName(plugin: Plugin, reference: Reference, host?: Host): string;
  /**
   * The plugin's root in each kind of text: what the host fills in there, or `ROOT_FROM_SKILL` where it tells the model
   * the file's folder. A skill's default is the latter, and the other kinds have none.
   */
  rootInText?: Partial<Record<PartKind, string>>;
  /** What a user types before a skill's name to start it. Default: a slash. */
  skillSigil?: string;
  /** The name of a skill's folder, where it may differ from the skill's own. */
  skillFolder?(plugin: Plugin, skill: string): string;
  /** Arguments that the host adds to every call of a tool. They are taken out before the tool's schema sees them. */
  addedToolArguments?: readonly string[];
  /** Extra fields for a tool's entry in `tools/list`. */
  toolFields?(tool: Tool): JsonObject;
}

/** A box with the hosts that read it. The first is its owner, and a part goes in if its `hosts` include the owner. */
export interface LoadedBox extends Box {
  readers: readonly [Host, ...Host[]];
}

/** The bundle behind one entry in a host, which the compiler must put at `path`. */
export interface HookProgram {
  /** They share an event, and are in the order of their names. A resident hook is alone. */
  hooks: { hook: Hook; filter: Pick<HookFacts, "kinds" | "hasMatcher" | "mcpPattern" | "mcpTools"> }[];
  host: Host;
  path: string;
  resident: boolean;
}

export interface PackedBox {
  /** The plugin with only the parts that are in this box. */
  plugin: Plugin;
  /** Every host that the project knows, whether or not it reads this box. */
  knownHosts: readonly Host[];
  files: BoxFile[];
  hookPrograms: HookProgram[];
  /** The bundles that an entry module reaches through the hook runner. */
  inProcessHooks: InProcessHook[];
  /** Where each host's `entry` goes, and what it is told. */
  entryModules: { host: Host; path: string; data: unknown }[];
  /** Whether the manifests name `SERVER_ENTRY`. */
  hasServer: boolean;
  /** Files that a command in the box names, with the source file that names them. */
  namedFiles: { path: string; namedIn: string }[];
  support: SupportEntry[];
  /** Problems that the build has already dealt with, each with the code under which `check` must not repeat it. */
  judged: { file: string; code: DiagnosticCode }[];
  diagnostics: Diagnostic[];
}
