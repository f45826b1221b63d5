export const MANIFEST = "manifest.json";
/** The host fills in the bundle's folder for this name. */
export const ROOT_VARIABLE = "__dirname";
/** Before a setting's upper-cased key, the variable in which the manifest asks for its value. */
export const SETTING_PREFIX = "MCPB_OPTION_";
/** Starts the placeholder of a setting. */
export const USER_CONFIG = "${user_config.";
