// Relays on loopback, between a page and its server, that a test can spoil.
import { createSocket } from "node:dgram";
import type { RemoteInfo, Socket as UdpSocket } from "node:dgram";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import type { AddressInfo, Socket } from "node:net";
import type { TestContext } from "node:test";

const tricklePauseMillis = 500;

export class StreamRelay {
  port = 0;
  readonly #sockets = new Set<Socket>();
  #held: { to: Socket; toPage: boolean; bytes: Buffer }[] = [];
  #trickle: NodeJS.Timeout | undefined;

  static async start(t: TestContext, serverPort: number): Promise<StreamRelay> {
    const relay = new StreamRelay();
    const listener = createServer({ noDelay: true }, (page) => {
      const server = connect({ host: "127.0.0.1", port: serverPort, noDelay: true });
      relay.#forward(page, server, false);
      relay.#forward(server, page, true);
    });
    t.after(() => {
      listener.close();
      relay.release();
      relay.cut();
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    relay.port = (listener.address() as AddressInfo).port;
    return relay;
  }

  get isHeld(): boolean {
    return this.#trickle !== undefined;
  }

  /** The server gets nothing. The page gets a trickle, since it would give up on a silent stream. */
  hold(): void {
    this.#trickle = setInterval(() => {
      const at = this.#held.findIndex(({ toPage }) => toPage);
      if (at >= 0) for (const { to, bytes } of this.#held.splice(at, 1)) to.write(bytes);
    }, tricklePauseMillis);
  }

  release(): void {
    clearInterval(this.#trickle);
    this.#trickle = undefined;
    for (const { to, bytes } of this.#held) to.write(bytes);
    this.#held = [];
  }

  cut(): void {
    for (const socket of this.#sockets) socket.destroy();
    this.#sockets.clear();
  }

  #forward(from: Socket, to: Socket, toPage: boolean): void {
    this.#sockets.add(from);
    from.on("data", (bytes) => {
      if (this.#trickle) this.#held.push({ to, toPage, bytes });
      else to.write(bytes);
    });
    for (const end of ["error", "close"]) from.on(end, () => to.destroy());
  }
}

/** A NAT: each of the page's sockets has one of its own toward the server. */
export class DatagramRelay {
  port = 0;
  serverPort = 0;
  /** Each way. */
  loss = 0;
  delayMillis = 0;
  packetsFromPage = 0;
  readonly #front = createSocket("udp4");
  readonly #backs = new Map<string, UdpSocket>();
  #seed = 1;
  #closed = false;

  static async start(t: TestContext): Promise<DatagramRelay> {
    const relay = new DatagramRelay();
    relay.#front.on("message", (packet, page) => {
      ++relay.packetsFromPage;
      relay.#pass(() => {
        relay.#backFor(page).send(packet, relay.serverPort, "127.0.0.1");
      });
    });
    t.after(() => {
      relay.#closed = true;
      relay.#front.close();
      relay.changeAddress();
    });
    await once(relay.#front.bind(0, "127.0.0.1"), "listening");
    relay.port = relay.#front.address().port;
    return relay;
  }

  changeAddress(): void {
    for (const back of this.#backs.values()) back.close();
    this.#backs.clear();
  }

  #backFor(page: RemoteInfo): UdpSocket {
    const name = `${page.address}:${page.port}`;
    const known = this.#backs.get(name);
    if (known) return known;
    const back = createSocket("udp4", (packet) => {
      this.#pass(() => {
        this.#front.send(packet, page.port, page.address);
      });
    });
    this.#backs.set(name, back.bind(0, "127.0.0.1"));
    return back;
  }

  #pass(send: () => void): void {
    this.#seed = (this.#seed * 48271) % 0x7fffffff;
    if (this.#seed / 0x7fffffff < this.loss) return;
    setTimeout(() => {
      if (!this.#closed) send();
    }, this.delayMillis);
  }
}
