// What surrounds a board or the hall: the heading, alerts, downloads and the invitation.
import { find, make, shape } from "./dom.js";
import { encode } from "./node_modules/uqr/dist/index.mjs";
import { address, Refusal } from "./server.js";
import { capital, controlText, durationText } from "./words.js";

const NOTICE_MS = 6000;
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 12;

let noticeTimer = 0;
/** @type {string | null} */
let outage = null;
/** @type {string | null} */
let trouble = null;

/** @param {string} text */
export function showNotice(text) {
  find("#notice").textContent = text;
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(() => showNotice(""), NOTICE_MS);
}

/**
 * @param {unknown} error
 * @param {string} outcome what follows, if the server could not be reached
 */
export const explain = (error, outcome) =>
  error instanceof Refusal
    ? `${capital(error.message)}.`
    : `The server is out of reach. ${outcome}`;

function showTrouble() {
  find("#trouble").textContent = outage ?? trouble;
  find("#trouble").hidden = !(outage ?? trouble);
}

/** @param {unknown} failure null once the server answers */
export function showConnection(failure) {
  outage = failure ? explain(failure, "Trying again…") : null;
  showTrouble();
}

/**
 * @param {Occasion} occasion
 * @param {Role} role
 * @param {string[]} place such as "Game 2 of 6"
 */
export function showFrame(occasion, role, place) {
  const { time_control: own, engine_time_control: engines, odds, delay_seconds: delay } = occasion;
  const parts = [
    ...place,
    occasion.chess960 && "Chess960",
    odds !== "none" && `Zaffre gives a ${odds}`,
    own === engines
      ? controlText(own)
      : `${controlText(own)} against Zaffre's ${controlText(engines)}`,
    role === "spectator" && delay && `shown ${durationText(delay)} late`,
  ];
  document.title = `${occasion.event} · ${capital(role)}`;
  find("#event").textContent = occasion.event;
  find("#occasion").textContent = parts.filter(Boolean).join(" · ");
  find("#head").textContent = occasion.head;
  find("#log-link").hidden = role !== "operator" && !occasion.log_open;
  trouble = occasion.trouble;
  showTrouble();
}

/**
 * @param {HTMLAnchorElement} element
 * @param {string} url
 * @param {string} caption
 */
export function showInvitation(element, url, caption) {
  const { size, data } = encode(url, { border: 4, ecc: "M" });
  const dots = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  element.href = url;
  element.replaceChildren(
    shape(
      "svg",
      { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": "QR code" },
      shape("path", { d: dots.join("") }),
    ),
    make("span", make("b", caption), make("small", new URL(url).host)),
  );
}

/** The second click may land on another button that the first has brought up, so go by the spot. */
function ignoreDoubleClicks() {
  let last = { at: -Infinity, x: 0, y: 0 };
  /** @param {MouseEvent} event */
  const judge = (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!button || !event.detail) return; // a key's click has no detail
    const isNear = Math.hypot(event.clientX - last.x, event.clientY - last.y) < DOUBLE_CLICK_PIXELS;
    const isSecond = event.detail > 1 || (isNear && event.timeStamp - last.at < DOUBLE_CLICK_MS);
    if ("repeats" in button.dataset) return;
    last = { at: event.timeStamp, x: event.clientX, y: event.clientY };
    if (!isSecond) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", judge, { capture: true });
}

/**
 * @param {State} state
 * @param {string} column where the spectators' invitation goes
 */
export function wireFrame({ role, spectator_link: url }, column) {
  document.body.classList.add(role);
  for (const part of document.querySelectorAll(`[data-for]:not([data-for~="${role}"])`)) {
    part.classList.add("for-others");
  }
  for (const link of [find("#pgn-link"), find("#log-link")]) link.href = address(link.pathname);
  showInvitation(find("#invitation"), url, "Follow on your phone");
  find("#invitation-card").hidden = role !== "spectator";
  find(column).append(find("#invitation-card"));
  ignoreDoubleClicks();
}
