export * from "./evaluate";
export type { ModelAccess } from "./provider";
export type { PromptResult, Verdict } from "./score";
