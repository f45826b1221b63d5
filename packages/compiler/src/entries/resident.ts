import { serveResidentHook } from "@hostpack/runtime/hook/resident-worker";

serveResidentHook();
