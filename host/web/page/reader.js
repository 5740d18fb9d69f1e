// Where the reader is: at the live position, or looking back at some move of some game.
import { explain, showNotice } from "./frame.js";
import { ask } from "./server.js";

const REVIEW_POLL_MS = 1000;

/**
 * @typedef {object} Sight what is on the board
 * @property {boolean} isLive
 * @property {GameSummary | null} game
 * @property {GameRecord | null} record if it has come
 * @property {string} startFen
 * @property {string[]} moves the whole game's
 * @property {number} ply
 * @property {string} fen
 * @property {string | null} lastMove
 * @property {boolean} check
 * @property {Step | null} aside a move of a better line, which was not played
 */

export class Reader {
  /** @type {GameSummary[]} every game at this board */
  games = [];
  /** @type {{game: number, ply: number, aside?: Step} | null} null when live */
  #place = null;
  /** @type {GameRecord | null} */
  #record = null;
  #recordStamp = "";
  #gamesStamp = "";
  #timer = 0;
  #role;
  #onChange;

  /**
   * @param {State} first
   * @param {() => void} onChange
   */
  constructor(first, onChange) {
    /** @type {Match} */
    this.match = first;
    this.#role = first.role;
    this.#onChange = onChange;
  }

  /** @param {Match} match */
  follow(match) {
    this.match = match;
    const oldest = match.games[0]?.round ?? 1;
    this.games = [...this.games.filter((game) => game.round < oldest), ...match.games];
    if (oldest > 1) this.#fetchGames();
    this.#changed();
  }

  /**
   * The end of the latest game is the live position.
   * @param {number} game its number
   * @param {number} ply
   * @param {Step} [aside]
   */
  goTo(game, ply, aside) {
    const latest = this.match.game;
    const isLive = game === latest?.number && ply >= latest.ply && !aside;
    this.#place = isLive ? null : { game, ply: Math.max(ply, 0), aside };
    this.#changed();
  }

  goLive() {
    this.#place = null;
    this.#changed();
  }

  /** @param {number} plies */
  step(plies) {
    const place = this.#place ?? { game: this.match.game?.number, ply: this.match.game?.ply ?? 0 };
    const record = this.#record?.number === place.game ? this.#record : null;
    if (place.game)
      this.goTo(place.game, Math.min(place.ply, record?.plies.length ?? place.ply) + plies);
  }

  /** @returns {Sight} */
  sight() {
    const { game, fen, start_fen: startFen } = this.match;
    const place = this.#place;
    const record = this.#record?.number === (place?.game ?? game?.number) ? this.#record : null;
    if (!place || !record) {
      const { moves = [], ply = 0, last_move: lastMove = null, check = false } = game ?? {};
      const fits = record?.outcome === game?.outcome && record?.plies.length === ply;
      return {
        isLive: !place,
        game,
        record: fits ? record : null,
        startFen,
        moves,
        ply,
        fen,
        lastMove,
        check,
        aside: null,
      };
    }
    const ply = Math.min(place.ply, record.plies.length);
    const step = place.aside ?? record.plies[ply - 1];
    return {
      isLive: false,
      game: record,
      record,
      startFen: record.start_fen,
      moves: record.plies.map(({ san }) => san),
      ply,
      fen: step?.fen ?? record.start_fen,
      lastMove: step?.move ?? null,
      check: /[+#]$/.test(step?.san ?? ""),
      aside: place.aside ?? null,
    };
  }

  #changed() {
    const { game, corrections, analysis_delay_seconds: delay } = this.match;
    const number = this.#place?.game ?? (game?.outcome ? game.number : 0);
    const version = number === game?.number ? [game.branch, game.ply, game.outcome] : [];
    const stamp = [number, corrections, delay, ...version].join();
    if (stamp !== this.#recordStamp) this.#fetchRecord(number, stamp);
    this.#onChange();
  }

  /**
   * Asks again while the game's review is on its way.
   * @param {number} game 0 if none is needed
   * @param {string} stamp
   */
  async #fetchRecord(game, stamp) {
    this.#recordStamp = stamp;
    clearTimeout(this.#timer);
    if (!game) return;
    /** @type {GameRecord | null} */
    const record = await ask("game", { game }).catch((error) => {
      if (this.#place && this.#record?.number !== game) showNotice(explain(error, ""));
      return null;
    });
    if (stamp !== this.#recordStamp) return;
    const isAwaited =
      record?.outcome && !record.review?.found && (record.review || this.#role !== "spectator");
    clearTimeout(this.#timer);
    if (!record || isAwaited)
      this.#timer = setTimeout(() => this.#fetchRecord(game, stamp), REVIEW_POLL_MS);
    if (!record) return;
    this.#record = record;
    this.#onChange();
  }

  /** The server's news has only the last games. */
  async #fetchGames() {
    const stamp = String(this.match.corrections);
    const isWhole = this.games.length === this.match.game?.round;
    if (isWhole && stamp === this.#gamesStamp) return;
    const answer = await ask("games").catch(() => null);
    if (!answer) return; // the next news tries again
    this.#gamesStamp = stamp;
    const oldest = this.match.games[0].round;
    this.games = [...answer.games.slice(0, oldest - 1), ...this.match.games];
    this.#onChange();
  }
}
