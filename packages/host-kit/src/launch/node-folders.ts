/** A folder that may hold Node: an environment variable, and a path from it in which `*` stands for a version. */
export type NodeFolder = readonly [variable: string, path: string];

const NVM = "versions/node/*/bin";
const FNM = "node-versions/*/installation";
const VOLTA = "tools/image/node/*";

/** Where version managers keep Node on Linux and macOS. Their shims are passed over, since a project can pin an old Node. */
export const UNIX_NODE_FOLDERS: readonly NodeFolder[] = [
  ["NVM_DIR", NVM],
  ["HOME", `.nvm/${NVM}`],
  ["HOME", `.config/nvm/${NVM}`],
  ["FNM_DIR", `${FNM}/bin`],
  ["HOME", `.local/share/fnm/${FNM}/bin`],
  ["HOME", `Library/Application Support/fnm/${FNM}/bin`],
  ["HOME", `.fnm/${FNM}/bin`],
  ["VOLTA_HOME", `${VOLTA}/bin`],
  ["HOME", `.volta/${VOLTA}/bin`],
  ["HOME", ".local/share/mise/installs/node/*/bin"],
  ["HOME", ".asdf/installs/nodejs/*/bin"],
];

/** Tried when `HOMEBREW_PREFIX` is not set. Node's own installer for macOS uses /usr/local too. */
export const HOMEBREW_PREFIXES: readonly string[] = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"];

export const WINDOWS_NODE_FOLDERS: readonly NodeFolder[] = [
  ["PROGRAMFILES", "nodejs"],
  ["NVM_HOME", "v*"],
  ["FNM_DIR", FNM],
  ["APPDATA", `fnm/${FNM}`],
  ["LOCALAPPDATA", `Volta/${VOLTA}`],
];
