export const CLI_CODES = {
  "scaffold-not-empty": "`init` was given a folder that holds something other than `.git`.",
  "scaffold-exists": "`add` found a part or plugin of that name, and left it alone.",
  "scaffold-wrong-folder": "`add` was run outside a plugin, or `add plugin` outside a marketplace.",
  "scaffold-unwritable": "A new file cannot be written. The files written before it were removed.",
  "scaffold-install-failed": "The new project is complete, but its dependencies did not install.",
  "watch-failed": "`dev` cannot watch a folder, so it will not see changes there.",
  "host-missing": "A host that was asked for is not on this machine, or no host is.",
  "host-failed": "A host's own command failed, hung, or answered in an unknown form.",
  "host-version": "A host's version is not the one that hostpack is tested with.",
  "node-missing":
    "There is no working `node` on PATH, so tools and bins cannot start, and hooks only if they find one elsewhere.",
  "node-old": "The `node` on PATH is older than 20.",
  "marketplace-taken":
    "A host already has a marketplace or plugin of this name from another source, or knows this folder under another name.",
  "not-installed": "The plugin is not installed in a host, or has no box for it.",
  "install-stale": "The files that a host loads differ from what the source builds.",
  "install-broken": "A host has the plugin, but it is disabled or cannot be loaded.",
  "plugin-twice": "A host also has a plugin of this name from another marketplace.",
  "recent-failures": "The installed plugin's log has failures from the last day.",
  "hooks-untrusted":
    "The plugin's hooks wait for the user's approval. Until then a host skips them, or blocks what a guard matches.",
  "server-failed": "An MCP server of the installed plugin does not start, or does not answer.",
  "server-unchecked": "`doctor` did not try a server that is remote, or whose command only the host can fill in.",
  "eval-no-prompts": "No skill that was asked for lists a prompt for that host.",
  "eval-skipped": "A skill lists no prompts, or is not built for that host, and was not tried.",
  "eval-host-failed": "The host is missing or refused the plugin, so no prompt was sent.",
  "eval-below-threshold":
    "The model chose a skill too seldom for a `shouldFire` prompt, or too often for a `shouldNotFire` one.",
  "eval-inconclusive":
    "There is no verdict for a prompt, because in too many runs the model's choice could not be observed.",
} as const;
