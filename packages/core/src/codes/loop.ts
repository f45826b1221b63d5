export const LOOP_CODES = {
  "scaffold-not-empty": "`init` was given a folder that holds something other than `.git`.",
  "scaffold-exists": "`add` found a part or plugin of that name, and left it alone.",
  "scaffold-wrong-folder": "`add` was run outside a plugin, or `add plugin` outside a marketplace.",
  "scaffold-unwritable": "A new file cannot be written. The files written before it were removed.",
  "scaffold-install-failed": "The new project is complete, but its dependencies did not install.",
} as const;
