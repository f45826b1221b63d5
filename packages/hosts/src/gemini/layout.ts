export const GEMINI_MANIFEST = "gemini-extension.json";
export const GEMINI_HOOKS = "hooks/hooks.json";
export const DEFAULT_CONTEXT_FILE = "GEMINI.md";
/** The manifest lists each file here. */
export const RULES_FOLDER = "lib/hostpack/rules";

/** Gemini CLI 0.72.0 fills this in the manifest, the hooks file, skills and agents. */
export const EXTENSION_PATH = "${extensionPath}";

export const EXTENSION_NAME = /^[a-z\d-]+$/i;
export const AGENT_NAME = /^[a-z\d_-]+$/;

export function withExtensionPath(text: string): string {
  return text.replaceAll("${PLUGIN_ROOT}", EXTENSION_PATH);
}
