/**
 * The hosts that a project knows, each with the box that its users install. An adapter's package adds its own entry,
 * with the types of its option blocks, so a host appears only in the projects that import it.
 * @example
 * declare module "hostpack" {
 *   interface HostRegistry { acme: { box: "acme"; blocks: { agent: { model?: string } } } }
 * }
 */
export interface HostRegistry extends DefaultHosts {}

/** The hosts that need no import. These stay the same in later releases. */
export interface DefaultHosts {
  claude: { box: "claude" };
  codex: { box: "codex" };
  copilot: { box: "agent-plugins" };
}

/**
 * A program that loads plugins.
 * @example const host: HostName = "codex";
 */
export type HostName = keyof HostRegistry;

/**
 * One folder layout. Several hosts read the `agent-plugins` box.
 * @example const box: BoxName = "agent-plugins";
 */
export type BoxName = HostRegistry[HostName]["box"];

/**
 * What an adapter's package exports for `boxes`. It is plain data, because the config is evaluated in another process.
 * @example export const acme: HostDescriptor<"acme"> = { name: "acme", adapter: "hostpack-acme/adapter" };
 */
export interface HostDescriptor<Name extends string = string> {
  readonly name: Name;
  /** The box that the host reads. Default: `name`. */
  readonly box?: string;
  /** The module whose default export is the adapter, as the plugin's folder would import it. Built-in hosts have none. */
  readonly adapter?: string;
}

/** The descriptors of the hosts that the project has imported. */
export type ImportedHost = {
  [Name in HostName]: Name extends keyof DefaultHosts ? never : HostDescriptor<Name>;
}[HostName];
