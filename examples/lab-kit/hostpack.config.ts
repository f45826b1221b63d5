import { definePlugin } from "hostpack";

export default definePlugin({ name: "lab-kit", description: "One of each part.", server: { name: "stamp" } });
