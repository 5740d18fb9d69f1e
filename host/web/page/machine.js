// The machine at work, in positions a second: each rank and core, or sums where there are many.
import { bar, find, make } from "./dom.js";

const ROWS_MAX = 6;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const spelled = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 3,
});

/** @typedef {{name: string, speed: number, isCore?: boolean}} Row */

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * The most detailed rows that can still be read from the back of a hall.
 * @param {Machine["ranks"]} ranks
 * @returns {Row[]}
 */
function chooseRows(ranks) {
  /** @type {(cores: number[]) => Row[]} */
  const together = (cores) =>
    cores.length ? [{ name: counted(cores.length, "core"), speed: sum(cores), isCore: true }] : [];
  /** @type {(cores: number[]) => Row[]} */
  const apart = (cores) =>
    cores.map((speed, core) => ({ name: `Core ${core}`, speed, isCore: true }));
  const choices = [apart, together].map((rowsOf) =>
    ranks.flatMap((rank, number) => [
      { name: `Rank ${number}`, speed: rank.host_nps },
      ...rowsOf(rank.cores_nps),
    ]),
  );
  return (
    choices.find((rows) => rows.length <= ROWS_MAX) ?? [
      { name: counted(ranks.length, "rank"), speed: sum(ranks.map((rank) => rank.host_nps)) },
      ...together(ranks.flatMap((rank) => rank.cores_nps)),
    ]
  );
}

/**
 * @param {Machine} machine
 * @param {number} boards
 */
export function showMachine({ state, board, cores: nature, ranks }, boards) {
  const total = sum(ranks.map((rank) => rank.host_nps + rank.chip_nps));
  const cores = sum(ranks.map((rank) => rank.cores_nps.length));
  const help = cores ? ` and ${counted(cores, `${nature} core`)}` : "";
  const summary = [
    make("b", spelled.format(total)),
    " positions a second",
    make("small", `on ${counted(ranks.length, "processor")}${help}`),
  ];
  const rows = chooseRows(ranks);
  const most = Math.max(...rows.map(({ speed }) => speed));
  find("#machine-state").textContent = boards > 1 && board ? `at board ${board}` : state;
  find("#speed").replaceChildren(...(total ? summary : ["Not searching"]));
  find("#ranks").classList.toggle("resting", state === "waiting");
  find("#ranks").replaceChildren(
    ...rows.map(({ name, speed, isCore }) =>
      make(
        isCore ? "div.worker.core" : "div.worker",
        make("span", name),
        bar(speed / most),
        make("span", compact.format(speed)),
      ),
    ),
  );
}
