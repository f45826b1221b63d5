import type { HostName } from "./names";

/** What every bundle in a box is told about that box. */
export interface BoxFacts {
  plugin: string;
  /** The path from the bundle's folder to the plugin's root. */
  toRoot: string;
  /** The wording of each reference in the bundle, by `kind:name`. */
  names?: Record<string, string>;
  /** The keys of the secret settings. */
  secretKeys?: string[];
}

/** How a host hands over the settings that its user entered. */
export interface HostSettings {
  /** Goes before a setting's upper-cased key to make an environment variable. */
  prefix: string;
  /** Tells a user where to enter them. */
  how: string;
}

/** State that the runtime shares with the author's code. They are separate bundles, so neither can import the other. */
export interface Running extends BoxFacts {
  root: string;
  host: HostName | "unknown";
  /** The data folder's path; it may not exist yet. */
  dataDir(): string;
  hostSettings?: HostSettings;
  /** True where the host starts the server without the user's environment. */
  environmentWithheld?: boolean;
  /** True over HTTP, where settings come from the server's environment and from no file. */
  environmentOnly?: boolean;
  /** The values to blank; present once any text has been blanked or any secret read. */
  secrets?: Set<string>;
  /** Left by the code that first reads a secret, for a runtime that was built without its own. */
  blankSecrets?(text: string): string;
}

/** Stands for the plugin's root in `BoxFacts.names`, since only the running box knows where it is. */
export const ROOT_MARK = "\0";

/** From the user's home: where plugins keep their data in a host that gives them no folder. */
export const HOME_DATA_FOLDER = ".hostpack/data";

export const shared = globalThis as { __hostpack?: Running };
