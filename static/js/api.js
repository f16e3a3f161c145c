// Calls, uploads and sockets. Each fails with an ApiError whose message is fit to show.

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status of HTTP; 0 if the server could not be reached
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const unreachable = () => new ApiError("The server does not answer. Is streetcut still running?", 0);

/**
 * Reports whether an error only says that its signal was aborted.
 * @param {unknown} error
 */
export const aborted = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * Sends a file, a form or a string of JSON, and returns the answer's JSON, or null if it has none.
 * @param {string} url
 * @param {XMLHttpRequestBodyInit | null} body
 * @param {{method?: string, signal?: AbortSignal, onProgress?: (sent: number, total: number) => void}} [options]
 * @returns {Promise<any>}
 */
export function upload(url, body, { method = "POST", signal, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.open(method, url);
    request.responseType = "json";
    if (typeof body === "string") request.setRequestHeader("Content-Type", "application/json");
    request.upload.onprogress = (event) => onProgress?.(event.loaded, event.total);
    request.onerror = () => reject(unreachable());
    request.onabort = () => reject(signal?.reason);
    request.onload = () => {
      const isGoneAlready = method === "DELETE" && request.status === 404;
      if (request.status < 400 || isGoneAlready) resolve(request.response);
      else reject(new ApiError(request.response?.error ?? `The server answered ${request.status}.`, request.status));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

/**
 * Makes a call with a JSON body, if it has one, and returns the answer's JSON.
 * @param {string} method
 * @param {string} url
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 */
export function call(method, url, body, signal) {
  return upload(url, body === undefined ? null : JSON.stringify(body), { method, signal });
}

/**
 * Fetches what is no JSON.
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
export async function get(url, signal) {
  const response = await fetch(url, { signal }).catch((error) => Promise.reject(aborted(error) ? error : unreachable()));
  if (response.ok) return response;
  const { error = `The server answered ${response.status}.` } = await response.json().catch(() => ({}));
  throw new ApiError(error, response.status);
}

/**
 * Follows a socket until the server ends it. It fails if the server reports an error, or with
 * status 0 if the connection drops.
 * @param {string} url
 * @param {{onMessage: (message: any) => void, onBinary?: (data: ArrayBuffer) => void, signal?: AbortSignal}} options
 * @returns {Promise<void>}
 */
export function stream(url, { onMessage, onBinary, signal }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const socket = new WebSocket(new URL(url, location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      if (signal?.aborted) return;
      if (typeof data !== "string") return onBinary?.(data);
      const message = JSON.parse(data);
      if (message.error && typeof message.status === "number") reject(new ApiError(message.error, message.status));
      else onMessage(message);
    };
    socket.onclose = ({ code }) => (code === 1000 ? resolve() : reject(unreachable()));
    signal?.addEventListener("abort", () => {
      reject(signal.reason);
      // Browsers log a warning for a socket that is closed while it connects.
      if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
      else socket.close();
    });
  });
}
