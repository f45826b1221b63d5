export const TEXT_CODES = {
  "not-text": "A file that must be text is binary, cut short, or a mix of two encodings.",
  "json-invalid": "A JSON file cannot be parsed.",
  "frontmatter-invalid":
    "The frontmatter is never closed, or is not a list of `key: value` lines even when read leniently.",
  "frontmatter-too-large": "The frontmatter is over 64 KB.",
  "markdown-too-large": "A Markdown part is over 1 MB.",
  "not-a-plugin": "The folder does not exist, or holds no manifest, catalogue or part.",
  "file-unreadable": "A file or folder of the plugin cannot be opened.",
} as const;
