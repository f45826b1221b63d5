/**
 * A test without a host that proves nothing: a failed build, a hook that crashed, or an event or result that the host
 * does not support.
 * @example await assert.rejects(plugin.fire(guard, { tool: { kind: "read", path: ".env" } }), PluginTestError);
 */
export class PluginTestError extends Error {
  override readonly name = "PluginTestError";
}

/**
 * A tool's error result. The message is the text that the model would read.
 * @example await assert.rejects(plugin.call(forget, { id: 99 }), /No note has the id 99/);
 */
export class ToolCallError extends Error {
  override readonly name = "ToolCallError";
}
