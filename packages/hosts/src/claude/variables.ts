/** In a hook's shell line, 2.1.358 leaves these to the shell, so they are not filled in between single quotes. */
export function withOwnVariables(text: string): string {
  return text.replace(/\$\{PLUGIN_(ROOT|DATA)\}/g, "${CLAUDE_PLUGIN_$1}");
}
