import { type AddressInfo, connect, type Socket } from "node:net";
import { createServer } from "node:tls";

/** A certificate for 127.0.0.1 with a new key. */
async function selfSigned(): Promise<{ key: string; cert: string }> {
  // It is large, and few sessions need it.
  const { default: selfsigned } = await import("selfsigned");
  const made = await selfsigned.generate([{ name: "commonName", value: "hostpack test" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
  });
  return { key: made.private, cert: made.cert };
}

export interface TlsFronts {
  certificate: string;
  /** The HTTPS address of a plain one. */
  secure(url: string): string;
  close(): void;
}

/** Puts HTTPS in front of plain servers on loopback, for a host that fetches over nothing else. */
export async function startTlsFronts(urls: readonly string[]): Promise<TlsFronts> {
  const identity = await selfSigned();
  const fronts = new Map<string, ReturnType<typeof createServer>>();
  const sockets: Socket[] = [];
  for (const { origin, protocol, hostname, port } of urls.map((url) => new URL(url))) {
    if (protocol !== "http:" || fronts.has(origin)) continue;
    const front = createServer(identity, (socket) => {
      const plain = connect(Number(port || 80), hostname.replace(/^\[|\]$/g, ""));
      sockets.push(socket, plain);
      socket.on("error", () => plain.destroy());
      plain.on("error", () => socket.destroy());
      socket.pipe(plain).pipe(socket);
    });
    await new Promise<void>((resolve) => front.listen(0, "127.0.0.1", resolve));
    fronts.set(origin, front);
  }
  return {
    certificate: identity.cert,
    secure(url) {
      const { origin, pathname, search } = new URL(url);
      const address = fronts.get(origin)?.address() as AddressInfo | undefined;
      return address ? `https://127.0.0.1:${address.port}${pathname}${search}` : url;
    },
    close() {
      for (const front of fronts.values()) front.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
