import { startInBackground, supervise } from "@hostpack/runtime/hook";

module.exports = startInBackground;
if (require.main === module) supervise();
