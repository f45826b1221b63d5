import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { Readers } from "../../packages/compiler/src/open/readers";

export const readers = await Readers.load(BUILT_IN_HOSTS);

export const readPlugin = (files, host) => readers.read(host, files)?.plugin;
export const readLayouts = (files) => readers.readLayouts(files).map(({ plugin }) => plugin);
