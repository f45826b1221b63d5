import { definePlugin } from "hostpack";

export default definePlugin({ name: "branch-namer", description: "Names git branches by the team's rule." });
