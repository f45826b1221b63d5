// A plugin for OpenCode 1 that stands in for its terminal interface. `opencode run` refuses each question at once and
// ends with the first turn, so this plays the prompt in a session of its own, where a user takes a moment for both.
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE = 4000;

export default {
  id: "at-the-keyboard",
  async server({ client }) {
    process.argv.push("--interactive");
    let own;
    let lastSign;
    return {
      async "chat.message"(_input, { parts }) {
        if (own) return;
        own = (await client.session.create({ body: { title: "Test" } })).data.id;
        await client.session.prompt({ path: { id: own }, body: { parts: [{ type: "text", text: parts[0].text }] } });
        while (Date.now() - lastSign < PATIENCE) await sleep(100);
      },
      async event({ event: { type, properties } }) {
        if (/^(message|session)\./.test(type)) lastSign = Date.now();
        if (type !== "permission.asked") return;
        await sleep(PATIENCE);
        const path = { id: properties.sessionID, permissionID: properties.id };
        await client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } });
      },
    };
  },
};
