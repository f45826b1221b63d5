import type { BoxName, HostName } from "@hostpack/core";
import type { Box, JoinedBox } from "./box";
import type { HostFacts } from "./facts";
import type { HostInstaller } from "./installer";
import type { ProjectSettings } from "./project-settings";
import type { HostReader } from "./read/reader";
import type { HostTesting } from "./testing/host-testing";

/**
 * Everything that hostpack knows about one host. A build loads only `facts` and `box`. Commands that need a missing
 * function say so, and go on with the other hosts.
 * @example export default { apiVersion: 1, name: "acme", facts, box, runtime: "./runtime.js" } satisfies HostAdapter;
 */
export interface HostAdapter {
  apiVersion: 1;
  name: HostName;
  facts: HostFacts;
  /** The box that the host's users install: one of its own, or another host's. */
  box: Box | JoinedBox;
  /** Another host's box that it can read as well. */
  alsoJoins?: JoinedBox;
  /**
   * The path, from the adapter's module, of a module that ships inside boxes. It exports `codec`, a `HookCodec`, and
   * `server`, a `ServerHost`. Each is bundled only for a plugin that has hooks or tools.
   */
  runtime: string;
  /** Likewise, for a host that loads a plugin as a module: the code that runs in its process. See `addEntryModule`. */
  entry?: string;
  /** For `team`. Left out when a repository cannot give the host a plugin. */
  projectSettings?: ProjectSettings;
  /** For `check`, `inspect` and `import`. */
  read?(): Promise<HostReader>;
  /** For `install`, `uninstall`, `doctor` and `dev`. */
  install?(): Promise<HostInstaller>;
  /** For `hostpack/testing` and `eval`. */
  testing?(): Promise<HostTesting>;
}

/** An adapter that has been loaded. */
export interface Host extends HostFacts {
  name: HostName;
  /** The box that its users install. */
  box: BoxName;
  /** Every box that it reads, starting with `box`. */
  boxes: BoxName[];
  adapter: HostAdapter;
  /** The path of the adapter's module. A built-in host has none. */
  module?: string;
}
