// What `check --run` shares with the test kit.
export { writeFiles } from "./host/files";
export { killStrays } from "./host/processes";
export { DEFAULT_FIELDS } from "./plugin/neutral-event";
export { programOf, userEnvironment } from "./plugin/stage";
