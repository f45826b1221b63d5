export const LOOP_CODES = {} as const;
