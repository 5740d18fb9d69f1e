// A browser allows six connections to a server across all its tabs, and a stream holds one for good.
// So the tabs tell each other their ages, and only the oldest few keep streams.

const STREAMS_MAX = 3;
const GREETING_MS = 1000;
const FORGOTTEN_MS = 5000;

const born = Date.now() + Math.random();
const channel = new BroadcastChannel("zaffre-tabs");
/** @type {Map<number, number>} when each older tab was last heard, by its birth */
const elders = new Map();
let greetedAt = -GREETING_MS;

channel.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data.leaves) elders.delete(data.born);
  else if (data.born < born) elders.set(data.born, performance.now());
  else if (data.isNew) channel.postMessage({ born });
};
channel.postMessage({ born, isNew: true });
addEventListener("pagehide", () => channel.postMessage({ born, leaves: true }));

/** To be called on news from the server, since a hidden tab's timers hardly run. */
export function stayKnown() {
  if (performance.now() - greetedAt < GREETING_MS) return;
  greetedAt = performance.now();
  channel.postMessage({ born });
}

export function mayStream() {
  const present = [...elders.values()].filter((at) => performance.now() - at < FORGOTTEN_MS);
  return present.length < STREAMS_MAX;
}
