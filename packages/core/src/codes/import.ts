export const IMPORT_CODES = {} as const;
