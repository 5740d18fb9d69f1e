// What the server sends; host/exhibition/views.c makes it. Scores are White's.

type Color = "white" | "black";
type Role = "spectator" | "player" | "operator";

interface Clocks {
  white_ms: number;
  black_ms: number;
  running: Color | null;
}

interface GameSummary {
  number: number;
  player: string;
  color: Color;
  elo: number;
  result: string;
  outcome: string | null;
}

interface Game extends GameSummary {
  ply: number;
  moves: string[];
  last_move: string | null;
  check: boolean;
  paused: boolean;
  engine_offers_draw: boolean;
  legal: string[];
  can_claim: boolean;
  claim_moves: string[];
}

interface Match {
  event: string;
  player: string;
  fair: boolean;
  planned_games: number;
  first_color: Color;
  time_control: string;
  start_fen: string;
  fen: string;
  elo: number;
  fixed_level: boolean;
  checks: string[];
  game: Game | null;
  clocks: Clocks;
  games: GameSummary[];
  player_points: number;
  engine_points: number;
  finished: boolean;
  analysis_delay_seconds: number;
  records: number;
  head: string;
  trouble: string | null;
}

interface Analysis {
  game?: number;
  graph?: [ply: number, score_cp: number][];
  source?: "search" | "book" | "tables";
  score_cp?: number;
  mate?: number;
  depth?: number;
  ply?: number;
  line?: string[];
  terms?: Record<string, number>;
}

interface Machine {
  state: "thinking" | "pondering" | "waiting";
  cores: "none" | "modelled" | "simulated" | "emulated" | "FPGA";
  ranks: { host_nps: number; chip_nps: number; cores_nps: number[] }[];
}

// cm-chessboard comes without types.
declare module "*/Chessboard.js";
declare module "*/Markers.js";
declare module "*/PromotionDialog.js";
