export type { ToolListing } from "./server/methods";
export type { ToolResult } from "./tools/results";
