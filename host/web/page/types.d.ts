// What the server sends. Scores are White's.

type Color = "white" | "black";
type Role = "spectator" | "player" | "operator";

/** The `clocks` event. */
interface Clocks {
  white_ms: number;
  black_ms: number;
  running: Color | null;
}

/** `/api/games` has a list of these as `games`. */
interface GameSummary {
  /** From 1, in the order that games began. */
  number: number;
  /** From 1, at its board. */
  round: number;
  player: string;
  rating: number;
  color: Color;
  /** The engine's level, or 0 for full strength. */
  elo: number;
  result: string;
  ending: string | null;
  outcome: string | null;
}

interface Game extends GameSummary {
  ply: number;
  /** Changes with each new game and each move taken back. */
  branch: number;
  moves: string[];
  last_move: string | null;
  check: boolean;
  paused: boolean;
  engine_offers_draw: boolean;
  legal: string[];
  /** From the king's and the rook's squares to the move in `legal`. */
  castling: Record<string, string>;
  can_claim: boolean;
  claim_moves: string[];
}

interface Occasion {
  event: string;
  player: string;
  fair: boolean;
  boards: number;
  planned_games: number;
  first_color: Color;
  time_control: string;
  engine_time_control: string;
  odds: "none" | "pawn" | "knight" | "rook" | "queen";
  chess960: boolean;
  delay_seconds: number;
  analysis_delay_seconds: number;
  player_points: number;
  engine_points: number;
  records: number;
  head: string;
  log_open: boolean;
  trouble: string | null;
}

/** The `match` event: one board, with its own games and points. */
interface Match extends Occasion {
  board: number;
  start_fen: string;
  fen: string;
  elo: number;
  fixed_level: boolean;
  checks: string[];
  game: Game | null;
  clocks: Clocks;
  /** The last 24. */
  games: GameSummary[];
  corrections: number;
  finished: boolean;
}

/** `/api/state`, and the answer to an action. */
interface State extends Match {
  role: Role;
  spectator_link: string;
  /** Only for the operator. */
  player_link?: string;
}

interface HallBoard {
  game: GameSummary | null;
  fen: string;
  last_move: string | null;
  paused: boolean;
  clocks: Clocks;
}

/** The `hall` event: every board, and the points of all. */
interface Hall extends Occasion {
  grid: HallBoard[];
}

type Graph = [ply: number, score_cp: number][];

/** The `analysis` event. It is empty while the analysis is hidden. */
interface Analysis {
  game?: number;
  branch?: number;
  graph?: Graph;
  source?: "search" | "book" | "tables";
  score_cp?: number;
  mate?: number;
  depth?: number;
  ply?: number;
  line?: string[];
  terms?: Record<string, number>;
}

/** The `machine` event. */
interface Machine {
  state: "thinking" | "pondering" | "waiting";
  /** The board whose move it is thinking about, or 0. */
  board: number;
  cores: "none" | "modelled" | "simulated" | "emulated" | "FPGA";
  ranks: { host_nps: number; chip_nps: number; cores_nps: number[] }[];
}

/** A move, and the position after it. */
interface Step {
  move: string;
  san: string;
  fen: string;
}

interface JudgedMove extends Step {
  /** From 1. */
  ply: number;
  best: string;
  best_san: string;
  judgement: "inaccuracy" | "mistake" | "blunder" | null;
  reason: string | null;
  eval: string;
  /** From -1 to 1. */
  chances: number;
  best_line?: Step[];
}

interface JudgedPlayer {
  name: string;
  accuracy: number | null;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
}

interface Findings {
  white: JudgedPlayer;
  black: JudgedPlayer;
  start: { chances: number };
  moves: JudgedMove[];
}

/** `/api/game?game=N`. The graph and the review are null while its scores are not public. */
interface GameRecord extends GameSummary {
  start_fen: string;
  plies: (Step & { check: boolean; left_ms: number })[];
  graph: Graph | null;
  review: { progress: number; found: Findings | null } | null;
}

// The page's libraries, as it imports them.
declare module "*/Chessboard.js";
declare module "*/Markers.js";
declare module "*/Arrows.js";
