export { type DiffOptions, type DiffResult, diff } from "./diff/diff";
export { type ReleaseOptions, release } from "./publish/release";
export type { ReleasedPlugin, ReleaseResult } from "./publish/result";
export { type VerifyOptions, type VerifyResult, verify } from "./verify/verify";
