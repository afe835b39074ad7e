// The path of a datagram lane: a WebRTC data channel, straight to the server's UDP port.
import type { LaneOffer } from "./wire/types.gen.js";

const keyRepeatMillis = 100;
/** A path that has not opened by then is blocked. */
const openTimeoutMillis = 30_000;
/** A datagram that has to wait is of no use. */
const maxBufferedBytes = 4096;

export function hasWebRtc(): boolean {
  return typeof RTCPeerConnection !== "undefined";
}

/** What an ICE-lite server would answer to a description that has one data channel. */
export function answerFor(offer: LaneOffer, dialled: URL, description: string): string {
  const host = (offer.host || dialled.hostname).replace(/^\[|\]$/g, "");
  const port = offer.port || Number(dialled.port || (dialled.protocol === "wss:" ? 443 : 80));
  // These always mean loopback, and some browsers ignore a candidate that is a name.
  const addresses = /(^|\.)localhost$/.test(host) ? ["127.0.0.1", "::1"] : [host];
  if (!/^[\w.:-]+$/.test(host) || !/^[A-Za-z0-9+/]+$/.test(offer.iceUfrag + offer.icePassword)) {
    throw new Error("the lane's offer is malformed");
  }
  const mid = /^a=mid:(\S+)/m.exec(description)?.[1] ?? "0";
  const fingerprint = Array.from(offer.fingerprint, (byte) => byte.toString(16).padStart(2, "0"));
  return [
    "v=0",
    "o=- 1 1 IN IP4 0.0.0.0",
    "s=-",
    "t=0 0",
    "a=ice-lite",
    `a=group:BUNDLE ${mid}`,
    "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
    "c=IN IP4 0.0.0.0",
    `a=mid:${mid}`,
    `a=ice-ufrag:${offer.iceUfrag}`,
    `a=ice-pwd:${offer.icePassword}`,
    `a=fingerprint:sha-256 ${fingerprint.join(":").toUpperCase()}`,
    "a=setup:passive",
    "a=sctp-port:5000",
    ...addresses.map((address, at) => `a=candidate:${at + 1} 1 udp ${2130706431 - at} ${address} ${port} typ host`),
    "a=end-of-candidates",
    "",
  ].join("\r\n");
}

/** It reports no failure: the connection carries everything anyway. */
export class LanePath {
  #peer: RTCPeerConnection | undefined;
  #channel: RTCDataChannel | undefined;
  #keyTimer: ReturnType<typeof setInterval> | undefined;
  readonly #openTimer = setTimeout(() => {
    this.close();
  }, openTimeoutMillis);
  /** The server sends nothing until it has the key. */
  #heard = false;

  constructor(offer: LaneOffer, dialled: URL, received: (datagram: Uint8Array) => void) {
    this.#open(offer, dialled, received).catch(() => {
      this.close();
    });
  }

  get isUp(): boolean {
    return this.#heard && this.#channel?.readyState === "open";
  }

  send(datagram: Uint8Array<ArrayBuffer>): void {
    if (this.#channel?.readyState !== "open" || this.#channel.bufferedAmount > maxBufferedBytes) return;
    try {
      this.#channel.send(datagram);
    } catch {
      // It is lost, as any datagram may be.
    }
  }

  close(): void {
    this.#stopTimers();
    this.#peer?.close();
  }

  async #open(offer: LaneOffer, dialled: URL, received: (datagram: Uint8Array) => void): Promise<void> {
    const peer = (this.#peer = new RTCPeerConnection());
    const channel = peer.createDataChannel("pawl", { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 });
    this.#channel = channel;
    channel.binaryType = "arraybuffer";
    const sendKey = (): void => {
      this.send(new Uint8Array(offer.key));
    };
    this.#keyTimer = setInterval(sendKey, keyRepeatMillis);
    channel.onopen = sendKey;
    channel.onmessage = ({ data }: MessageEvent<unknown>) => {
      if (!this.#heard) this.#stopTimers();
      this.#heard = true;
      if (data instanceof ArrayBuffer) received(new Uint8Array(data));
    };
    await peer.setLocalDescription();
    const sdp = answerFor(offer, dialled, peer.localDescription?.sdp ?? "");
    await peer.setRemoteDescription({ type: "answer", sdp });
  }

  #stopTimers(): void {
    clearInterval(this.#keyTimer);
    clearTimeout(this.#openTimer);
  }
}
