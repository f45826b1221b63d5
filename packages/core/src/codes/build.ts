export const BUILD_CODES = {
  "syntax-error": "A source file cannot be parsed.",
} as const;
