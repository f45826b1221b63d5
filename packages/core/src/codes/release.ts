export const RELEASE_CODES = {} as const;
