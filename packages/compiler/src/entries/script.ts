import type { BoxFacts } from "@hostpack/core";
import { prepareScript } from "@hostpack/runtime/script";

declare const __facts: BoxFacts;

prepareScript(__facts, __dirname);
