export const CHECK_CODES = {} as const;
