export { defineState } from "./define-state";
export { noteCall } from "./folders";
export { noteRulesLost, sendRules } from "./rules";
export { readState, updateState } from "./store";
