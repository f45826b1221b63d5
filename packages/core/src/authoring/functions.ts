import { define } from "./define";

// The authoring API as it runs, apart from `defineSettings`, which differs between the build and a box.

export { content, ToolError } from "./content";
export { ref } from "./references";
export { md } from "./text";

export const definePlugin = (definition: object): object => define("plugin", definition);
export const defineMarketplace = (definition: object): object => define("marketplace", definition);
export const defineSkill = (definition: object): object => define("skill", definition);
export const defineAgent = (definition: object): object => define("agent", definition);
export const defineCommand = (definition: object): object => define("command", definition);
export const defineRule = (definition: object): object => define("rule", definition);
export const defineHook = (definition: object): object => define("hook", definition);
export const defineTool = (definition: object): object => define("tool", definition);
export const defineResource = (definition: object): object => define("resource", definition);
export const defineAuthorize = (definition: object): object => define("authorize", definition);
