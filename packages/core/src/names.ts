/** Every host, in the order in which reports list them. */
export const HOST_NAMES = ["claude", "codex", "copilot"] as const;

/** Every box, in the order in which reports list them. */
export const BOX_NAMES = ["claude", "codex", "agent-plugins"] as const;

/**
 * A program that loads plugins.
 * @example const host: HostName = "codex";
 */
export type HostName = (typeof HOST_NAMES)[number];

/**
 * One folder layout. Several hosts read the `agent-plugins` box.
 * @example const box: BoxName = "agent-plugins";
 */
export type BoxName = (typeof BOX_NAMES)[number];
