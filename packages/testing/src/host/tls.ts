import { generateKeyPairSync, sign, X509Certificate } from "node:crypto";
import { type AddressInfo, connect, type Socket } from "node:net";
import { createServer } from "node:tls";

function der(tag: number, ...parts: (Buffer | string)[]): Buffer {
  const body = Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part, "hex") : part)));
  const { length } = body;
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

/** A certificate for 127.0.0.1 with a new key. Node can sign one but cannot lay one out. */
function selfSigned(): { key: string; cert: string } {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const sequence = (...parts: (Buffer | string)[]): Buffer => der(0x30, ...parts);
  const time = (days: number): Buffer =>
    der(0x17, Buffer.from(new Date(Date.now() + days * 86_400_000).toISOString().replace(/^\d\d|[-:T]|\.\d+/g, "")));
  const ecdsaWithSha256 = sequence(der(0x06, "2a8648ce3d040302"));
  const commonName = sequence(der(0x31, sequence(der(0x06, "550403"), der(0x0c, Buffer.from("hostpack test")))));
  const loopbackAltName = sequence(der(0x06, "551d11"), der(0x04, sequence(der(0x87, "7f000001"))));
  const body = sequence(
    der(0xa0, der(0x02, "02")), // version 3
    der(0x02, "01"), // serial number
    ecdsaWithSha256,
    commonName,
    sequence(time(-1), time(1)),
    commonName,
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(loopbackAltName)),
  );
  const certificate = sequence(body, ecdsaWithSha256, der(0x03, "00", sign("sha256", body, privateKey)));
  return {
    key: String(privateKey.export({ type: "pkcs8", format: "pem" })),
    cert: new X509Certificate(certificate).toString(),
  };
}

export interface TlsFronts {
  certificate: string;
  /** The HTTPS address of a plain one. */
  secure(url: string): string;
  close(): void;
}

/** Puts HTTPS in front of plain servers on loopback, for a host that fetches over nothing else. */
export async function startTlsFronts(urls: readonly string[]): Promise<TlsFronts> {
  const identity = selfSigned();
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
