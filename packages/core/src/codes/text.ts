export const TEXT_CODES = {} as const;
