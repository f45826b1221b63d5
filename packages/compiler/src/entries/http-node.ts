import { startNodeServer } from "@hostpack/runtime/http";

// The build writes its import before this bundle.
declare const __createHandler: Parameters<typeof startNodeServer>[0];

await startNodeServer(__createHandler);
