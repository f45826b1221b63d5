const KB = 1024;
const MB = 1024 * KB;

/** Past any of these, hostpack refuses at once and names the limit. */
export const LIMITS = {
  frontmatterBytes: 64 * KB,
  markdownBytes: MB,
  fileBytes: 16 * MB,
  pluginBytes: 100 * MB,
  pluginFiles: 10_000,
  skills: 1_000,
  evaluationSeconds: 30,
} as const;

/** One hook input or MCP message. It stands apart so that a box bundles no other limit. */
export const MAX_MESSAGE_BYTES = 33_554_432;

/** The oldest major version of Node that a box runs on. */
export const OLDEST_NODE = 20;
