import { definePlugin } from "hostpack";

export default definePlugin({
  name: "notes",
  description: "Lets an agent keep notes on a project from one session to the next, outside the repository.",
  server: { instructions: "Notes on this project that outlast the session: remember, recall and forget." },
});
