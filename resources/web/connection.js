// The WebSocket to the server. It acknowledges each frame once that is drawn, and reconnects by itself.
import { hideToast, showToast } from "./page.js";
import { decodeFrame } from "./picture.js";

/**
 * @typedef {object} Handlers
 * @property {(frame: import("./picture.js").Frame) => void} onFrame
 * @property {(text: string) => void} onMessage Gets JSON.
 * @property {() => void} [onOpen]
 * @property {(png: Blob) => void} [onImage]
 */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #address;
  #handlers;
  #failures = 0;
  #heardAt = 0;
  #watchdog = 0;
  #drawn = Promise.resolve();

  /**
   * @param {string} query
   * @param {Handlers} handlers
   */
  constructor(query, handlers) {
    this.#address = new URL(`socket${query}`, import.meta.url).href.replace(/^http/, "ws");
    this.#handlers = handlers;
    document.addEventListener("visibilitychange", () => this.#sendVisibility());
    this.#connect();
  }

  /**
   * A message is dropped while there is no connection: input must not be acted on long after it was given.
   * @param {{type: string} & Record<string, unknown>} message
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    // A link can die without a word, as when a laptop sleeps. So after a silence, it must answer.
    if (this.#watchdog || performance.now() - this.#heardAt < 3000) return;
    this.#socket.send(JSON.stringify({ type: "ping" }));
    this.#watchdog = setTimeout(() => this.#reconnect(), 8000);
  }

  #sendVisibility() {
    this.send({ type: "visible", visible: !document.hidden });
  }

  #connect() {
    const socket = new WebSocket(this.#address);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onclose = () => this.#reconnect();
    socket.onopen = () => {
      this.#failures = 0;
      this.#heardAt = performance.now();
      hideToast();
      this.#handlers.onOpen?.();
      this.#sendVisibility();
    };
    socket.onmessage = ({ data }) => {
      this.#heardAt = performance.now();
      this.#stopWatchdog();
      if (typeof data === "string") this.#takeText(data);
      else this.#takeBytes(data, socket);
    };
  }

  #stopWatchdog() {
    clearTimeout(this.#watchdog);
    this.#watchdog = 0;
  }

  #disconnect() {
    this.#stopWatchdog();
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#socket = undefined;
  }

  async #reconnect() {
    this.#disconnect();
    showToast("The connection has dropped. Reconnecting…");
    // The wait is random, so that a whole hall does not come back in the same instant.
    const seconds = Math.min(0.2 * 2 ** this.#failures++, 4) * (0.5 + Math.random() / 2);
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    // A WebSocket does not say why it was refused.
    const answer = await fetch("style.css", { method: "HEAD", signal: AbortSignal.timeout?.(5000) }).catch(
      () => null,
    );
    if (answer?.status === 403)
      showToast("This link no longer works. Each start of the server makes a new one.");
    else this.#connect();
  }

  /** @param {string} text */
  #takeText(text) {
    const { type } = JSON.parse(text);
    if (type === "ended") {
      this.#disconnect();
      showToast("Warpglass has ended.");
    } else if (type === "replaced") {
      this.#disconnect();
      showToast("Another tab has taken over.", { button: "Take back", action: () => this.#connect() });
    } else {
      this.#handlers.onMessage(text);
    }
  }

  /**
   * @param {ArrayBuffer} bytes A frame starts with F, and a picture for the clipboard with C.
   * @param {WebSocket} socket
   */
  #takeBytes(bytes, socket) {
    if (String.fromCharCode(new DataView(bytes).getUint8(0)) === "C") {
      this.#handlers.onImage?.(new Blob([bytes.slice(1)], { type: "image/png" }));
      return;
    }
    const arrivedAt = performance.now();
    // Frames are decoded as they come, but drawn in order.
    this.#drawn = Promise.all([decodeFrame(bytes).catch(() => null), this.#drawn]).then(([frame]) => {
      if (frame?.tiles.length) this.#handlers.onFrame(frame);
      if (socket === this.#socket)
        this.send({ type: "drawn", seconds: (performance.now() - arrivedAt) / 1000 });
    });
  }
}
