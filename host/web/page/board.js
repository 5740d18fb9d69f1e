// The board: shows a position, and turns drags and taps into legal moves.
import { find, make, shape } from "./dom.js";
import { Chessboard } from "./node_modules/cm-chessboard/src/Chessboard.js";
import { Arrows } from "./node_modules/cm-chessboard/src/extensions/arrows/Arrows.js";
import { Markers } from "./node_modules/cm-chessboard/src/extensions/markers/Markers.js";
import { PIECE_NAMES, sideToMove } from "./words.js";

const LAST_MOVE = { class: "last-move", slice: "markerSquare" };
const IN_CHECK = { class: "in-check", slice: "markerSquare" };
const ARROW = { class: "advice" };

/** A board that only shows. */
export class Diagram {
  fen = "";
  #marks = "";
  #isTurning = false;

  /**
   * @param {HTMLElement} element
   * @param {boolean} isSmall
   */
  constructor(element, isSmall) {
    const isCalm = isSmall || matchMedia("(prefers-reduced-motion)").matches;
    this.widget = new Chessboard(element, {
      assetsUrl: "/node_modules/cm-chessboard/assets/",
      style: { cssClass: "zaffre", animationDuration: isCalm ? 0 : 200, showCoordinates: !isSmall },
      extensions: [{ class: Markers }, { class: Arrows, props: { headSize: 6 } }],
    });
    this.nearSide = "w";
  }

  /**
   * @param {{fen: string, lastMove: string | null, check: boolean}} position
   * @param {Color} nearSide
   * @param {string | null} arrow a move
   */
  draw({ fen, lastMove, check }, nearSide, arrow) {
    const widget = this.widget;
    if (fen !== this.fen) widget.setPosition(fen, this.fen !== "");
    this.fen = fen;
    this.nearSide = nearSide[0];
    this.#turn();
    const marks = [fen, lastMove, arrow].join();
    if (marks === this.#marks) return;
    this.#marks = marks;
    widget.removeMarkers(LAST_MOVE);
    widget.removeMarkers(IN_CHECK);
    widget.removeArrows();
    for (const square of lastMove?.match(/[a-h][1-8]/g) ?? []) widget.addMarker(LAST_MOVE, square);
    if (check)
      widget.addMarker(
        IN_CHECK,
        widget.state.position.getPieces(sideToMove(fen)[0], "k")[0].square,
      );
    if (arrow) widget.addArrow(ARROW, arrow.slice(0, 2), arrow.slice(2, 4));
  }

  /** The widget takes one turn at a time. */
  async #turn() {
    if (this.#isTurning) return;
    this.#isTurning = true;
    while (this.widget.getOrientation() !== this.nearSide)
      await this.widget.setOrientation(this.nearSide);
    this.#isTurning = false;
  }
}

export class Board extends Diagram {
  /** @type {Game | null} if a move may be made from this page now */
  #game = null;
  /** @type {(piece: string) => void} */
  #closeMenu = () => {};
  #onMove;

  /** @param {((move: string) => Promise<unknown>) | null} onMove null for a board to watch */
  constructor(onMove) {
    super(find("#board"), false);
    this.#onMove = onMove;
    if (onMove) this.widget.enableMoveInput((/** @type {any} */ event) => this.#handle(event));
    find("#promotion").onclick = () => this.#closeMenu("");
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#closeMenu(""));
  }

  /**
   * @param {import("./reader.js").Sight} sight
   * @param {Color} nearSide
   * @param {Game | null} movable
   * @param {string | null} arrow
   */
  show(sight, nearSide, movable, arrow) {
    if (this.#game && (!movable || sight.fen !== this.fen)) {
      this.#closeMenu("");
      this.widget.cancelMoveInput();
    }
    this.#game = movable;
    find("#board-frame").classList.toggle("past", !sight.isLive);
    this.draw(sight, nearSide, arrow);
  }

  /** @returns {Promise<string>} a piece's letter, or "" if the move is called off */
  askPromotion() {
    const menu = find("#promotion");
    const buttons = [..."qrbn"].map((letter) => {
      const piece = shape("use", { href: `#${sideToMove(this.fen)[0]}${letter}` });
      const button = make("button", shape("svg", { viewBox: "0 0 40 40" }, piece));
      button.setAttribute("aria-label", PIECE_NAMES[letter]);
      button.onclick = () => this.#closeMenu(letter);
      return button;
    });
    menu.replaceChildren(...buttons);
    menu.hidden = false;
    buttons[0].focus();
    return new Promise((resolve) => {
      this.#closeMenu = (piece) => {
        menu.hidden = true;
        resolve(piece);
      };
    });
  }

  /** @param {{type: string, squareFrom: string, squareTo: string, legalMove?: boolean}} event */
  #handle({ type, squareFrom, squareTo, legalMove }) {
    const { legal = [], castling = {} } = this.#game ?? {};
    const fromHere = [...new Set([...legal, ...Object.keys(castling)])].filter((move) =>
      move.startsWith(squareFrom),
    );
    const chosen = fromHere.filter((move) => move.startsWith(squareTo, 2));
    if (type === "movingOverSquare") return true;
    this.widget.removeLegalMovesMarkers();
    if (type === "moveInputStarted") {
      const targets = new Set(fromHere.map((move) => move.slice(2, 4)));
      this.widget.addLegalMovesMarkers([...targets].map((to) => ({ to })));
      return fromHere.length > 0;
    }
    if (type === "moveInputFinished" && legalMove && chosen.length)
      this.#complete(chosen.map((move) => castling[move] ?? move));
    return chosen.length > 0;
  }

  /** @param {string[]} moves between two squares: four for a promotion */
  async #complete(moves) {
    const piece = moves.length > 1 ? await this.askPromotion() : "";
    if (piece || moves.length === 1) await this.#onMove?.(moves[0].slice(0, 4) + piece);
    // If the move was called off or refused, this puts the piece back.
    this.widget.setPosition(this.fen, true);
  }
}
