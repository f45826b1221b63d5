export { cleanUpOnExit, killGroup, killProcess } from "./clean-up";
export { binaryVariable, findProgram, pathFolders, programAt, searchFolders } from "./find";
export { type Ended, type RunOptions, runInGroup, type Started } from "./run";
