import { parseArgs } from "node:util";
import { describeListening, type ListenOptions, listen, outliveTools } from "./listen";
import type { Handler, HandlerOptions } from "./types";

const USAGE = `Usage: node index.mjs [--port N] [--host ADDRESS] [--allow-anonymous]

  --port N            Default: PORT, or 8787
  --host ADDRESS      Default: HOSTPACK_HOST, or 127.0.0.1
  --allow-anonymous   Let anyone call the tools. The same as HOSTPACK_ALLOW_ANONYMOUS=1

  HOSTPACK_TOKEN            The bearer token, or several with commas
  HOSTPACK_ALLOWED_HOSTS    More names under which the server is reached
  HOSTPACK_ALLOWED_ORIGINS  Web origins that may call it`;

function readArguments(): ListenOptions {
  try {
    const { values } = parseArgs({
      options: {
        port: { type: "string" },
        host: { type: "string" },
        "allow-anonymous": { type: "boolean" },
        help: { type: "boolean", short: "h" },
      },
    });
    const { port = process.env.PORT || undefined, host = process.env.HOSTPACK_HOST || undefined } = values;
    if (!values.help) return { port, host, allowAnonymous: values["allow-anonymous"] };
    console.log(USAGE);
    return process.exit(0);
  } catch (thrown) {
    console.error(`${(thrown as Error).message}\n\n${USAGE}`);
    return process.exit(2);
  }
}

/** The deployable server's `index.mjs`. */
export async function startNodeServer(createHandler: (options: HandlerOptions) => Handler): Promise<void> {
  const listening = await listen(createHandler, readArguments()).catch((thrown: Error) => {
    if (thrown.name !== "SetupError") throw thrown;
    console.error(thrown.message);
    return process.exit(2);
  });
  const exit = outliveTools();
  console.log(describeListening(listening));
  await listening.stopped;
  // A tool may have left a timer open.
  exit(0);
}
