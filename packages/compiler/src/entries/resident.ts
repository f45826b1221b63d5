import { serveResidentHook } from "@hostpack/runtime/hook";

serveResidentHook();
