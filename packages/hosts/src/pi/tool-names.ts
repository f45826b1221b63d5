/** Pi 1.10.0's own tools, by kind. Users switch the search tools on with `--tools`. */
export const PI_TOOLS = {
  shell: ["bash", "powershell"],
  edit: ["write", "edit"],
  read: ["read"],
  search: ["grep", "find", "ls"],
} as const;
