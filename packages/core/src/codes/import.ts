export const IMPORT_CODES = {
  "import-refused":
    "The new folder is not empty or lies inside the original, or the original is a source tree already.",
  "import-adapted":
    "A name, version, description or frontmatter key was changed or filled in, so that it is valid in a box.",
  "import-scoped": "A part or option was kept only for the hosts that it was written for.",
  "import-moved":
    "A skill's folder or a file is at another path in a box, so a path that leads to it or out of it may no longer work.",
  "import-left-out": "Something in the original is in no box: a secret, a broken link, a remote entry, an unread file.",
  "import-unreadable": "A file of the original cannot be parsed, and was copied to its own box as it is.",
  "import-empty": "The original has a manifest or a catalogue's entry, and no part that its hosts load.",
  "import-host-word": "A skill, agent, command or side file names a tool or variable that does not work in every host.",
  "import-differs":
    "A part or file of the original is missing from the built box of the same layout, or differs there.",
} as const;
