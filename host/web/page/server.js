// Talking to the server, with the secret that follows the link's "#".
import { mayStream, stayKnown } from "./tabs.js";

const key = location.hash.slice(1);
const SILENCE_MS = 6000;
const RETRY_MS = 1000;
const POLL_MS = 400;

/** The board that the address names, if it does. */
export const namedBoard = new URLSearchParams(location.search).get("board");

export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {Record<string, string | number>} [more]
 */
export function address(path, more = {}) {
  const query = Object.entries({ key, board: namedBoard, ...more }).filter(([, value]) => value);
  return query.length
    ? `${path}?${new URLSearchParams(query.map((pair) => pair.map(String)))}`
    : path;
}

/**
 * Throws a Refusal with the server's reason, or another error if it cannot be reached.
 * @param {string} name an action, or what to read
 * @param {{body?: object, game?: number}} [details] a body makes it an action
 * @returns {Promise<any>}
 */
export async function ask(name, { body, game = 0 } = {}) {
  const response = await fetch(address(`/api/${name}`, { key: "", game }), {
    method: body ? "POST" : "GET",
    headers: key ? { Authorization: `Bearer ${encodeURIComponent(key)}` } : {},
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(SILENCE_MS),
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Reads one answer of server-sent events, until it ends or this tab must give up its stream.
 * @param {string} url
 * @param {(name: string, data: string) => void} hear
 * @param {() => boolean} goesOn
 */
async function listen(url, hear, goesOn) {
  const stop = new AbortController();
  let watchdog = setTimeout(() => stop.abort(), SILENCE_MS);
  try {
    const response = await fetch(url, { signal: stop.signal, cache: "no-store" });
    if (!response.ok || !response.body) throw new Refusal((await response.json()).error);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let text = "", piece; goesOn() && !(piece = await reader.read()).done; ) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stop.abort(), SILENCE_MS);
      const events = (text + piece.value).split("\n\n");
      text = events.pop() ?? "";
      for (const event of events) {
        const [name, data] = event.split("\n");
        hear(name.slice("event: ".length), data.slice("data: ".length));
      }
    }
  } finally {
    clearTimeout(watchdog);
    stop.abort();
  }
}

/**
 * Follows the match for good: by a stream, or by asking often if other tabs hold the streams.
 * @param {Record<string, (view: any) => void>} handlers by the event's name
 * @param {(failure: unknown) => void} onConnection given null once it is connected
 * @param {Record<string, string>} [query]
 */
export async function follow(handlers, onConnection, query = {}) {
  /** @type {Map<string, string>} */
  const last = new Map();
  /** @type {(name: string, data: string) => void} */
  const hear = (name, data) => {
    stayKnown();
    if (!last.size) onConnection(null);
    if (last.get(name) === data) return;
    last.set(name, data);
    try {
      handlers[name]?.(JSON.parse(data));
    } catch (error) {
      reportError(error); // a fault of the page's own is no outage
    }
  };
  for (;;) {
    const once = mayStream() ? "" : "1";
    try {
      await listen(address("/api/events", { ...query, once }), hear, () => !!once || mayStream());
      await pause(POLL_MS);
    } catch (error) {
      last.clear();
      onConnection(error);
      await pause(RETRY_MS);
    }
  }
}
