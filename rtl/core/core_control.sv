// Fail-soft null-window alpha-beta as a state machine, with its stack. docs/core.md defines the
// tree, and host/accel/model.c takes the same steps.
`default_nettype none

module core_control (
  input  logic               clk_i,
  input  logic               rst_ni,
  // The job, which holds from start_i until done_o
  input  logic               clear_i,
  input  logic               start_i,
  input  logic               cancel_i,
  input  core_pkg::job_t     job_i,
  input  logic [6:0]         history_length_i,
  output logic               done_o,    // for one cycle
  output core_pkg::result_t  result_o,  // holds until clear_i
  // Where the search is
  output logic [3:0]         step_o,
  output logic [5:0]         ply_o,
  output logic               side_o,
  output core_pkg::node_t    node_o,
  output core_pkg::move_t    move_o,    // being made or unmade
  output logic               playing_o,
  // From the move generator
  input  logic [63:0]        own_i,
  input  logic               in_check_i,
  input  logic               passant_near_i,
  input  logic               passant_safe_i,
  input  logic [63:0]        targets_i,
  input  logic [63:0]        noisy_targets_i,
  input  logic [63:0]        aggressors_i,
  input  logic [5:0]         picked_square_i,
  input  logic [2:0]         picked_type_i,
  // The evaluation and the repetition test
  input  core_pkg::totals_t  totals_i,
  output logic signed [15:0] bias_o,    // for the mover
  input  logic signed [15:0] static_score_i,
  input  logic               repetition_busy_i,
  input  logic               repeated_i
);
  localparam logic [15:0] Mated = -16'd32000;
  localparam logic [15:0] NoScore = -16'd32001;
  localparam logic [4:0] RecaptureDepth = -5'd4;
  localparam logic [6:0] FiftyMoves = 7'd100;

  function automatic logic [3:0] rights_lost(input logic [5:0] square);
    rights_lost = {
      square == 6'd60 || square == 6'd56, square == 6'd60 || square == 6'd63,
      square == 6'd4 || square == 6'd0, square == 6'd4 || square == 6'd7
    };
  endfunction

  function automatic logic has_extra(input logic [2:0] kind);
    has_extra = kind == core_pkg::MoveCastle || kind == core_pkg::MoveEnPassant;
  endfunction

  core_pkg::node_t node_d, node_q, tried, parent;
  logic [3:0] step_d, step_q;
  logic [5:0] ply_d, ply_q;
  logic [31:0] nodes_q, leaves_q;
  logic [1:0] outcome_q;
  logic double_step_d, double_step_q;  // the last move may allow en passant
  logic cutoff_d, cutoff_q;            // the last move reached beta
  // With a first move the root is entered twice: for that move alone, then for all the others.
  logic first_pass_d, first_pass_q, second_pass_d, second_pass_q;

  logic root, horizon, failed_high;
  logic signed [15:0] beta_q, other_beta_q;
  assign root = ply_q == '0;
  assign horizon = $signed(node_q.depth) <= 5'sd0;
  assign failed_high = $signed(node_q.best) >= beta_q;

  // In Make: the move picked, and the node with that move ticked off.

  logic [5:0] from, to;
  logic pawn_move, skipped, counted, out_of_budget;
  assign from = node_q.move.from;
  assign to = node_q.move.to;
  assign pawn_move = node_q.move.mover == core_pkg::Pawn;

  logic [2:0] kind;
  always_comb begin
    if (node_q.promoting) kind = node_q.move.kind - 3'd1;
    else if (pawn_move && (to[5:3] == 3'd0 || to[5:3] == 3'd7)) kind = core_pkg::MovePromoteQueen;
    else if (pawn_move && from[0] != to[0] && node_q.move.victim == core_pkg::NoType)
      kind = core_pkg::MoveEnPassant;
    else if (node_q.move.mover == core_pkg::King && from[2:0] == 3'd4 && to[1:0] == 2'd2)
      kind = core_pkg::MoveCastle;
    else kind = core_pkg::MoveNormal;
  end

  logic promoting;
  logic [63:0] others;
  assign promoting = kind > core_pkg::MovePromoteKnight && !node_q.quiescent;
  assign others = node_q.todo & ~core_pkg::square_set(from);

  always_comb begin
    tried = node_q;
    tried.move.kind = kind;
    tried.promoting = promoting;
    if (!promoting) tried.todo = others;
    tried.resume = promoting || (others & own_i) != '0 ? core_pkg::FindAggressor :
                   (node_q.todo & ~own_i) != '0 ? core_pkg::FindVictim : core_pkg::Unmake;
  end

  assign skipped = root && ({1'b0, kind, to, from} == job_i.first_move) != first_pass_q;
  assign counted = job_i.perft && node_q.depth == 5'd1;  // perft's leaves need not be made
  assign playing_o = step_q == core_pkg::Make && !skipped && !counted;
  assign out_of_budget = playing_o && nodes_q == job_i.budget;

  core_ram #(.Width($bits(node_q)), .AddressBits(6)) stack (
    .clk_i,
    .write_i        (step_q == core_pkg::Make),
    .write_address_i(ply_q),
    .write_data_i   (tried),
    .read_i         (step_q == core_pkg::Taper || step_q == core_pkg::Unmake),
    .read_address_i (ply_d - 6'd1),
    .read_data_o    (parent)
  );

  logic finished;
  always_comb begin
    node_d = node_q;
    node_d.totals = totals_i;
    step_d = step_q;
    double_step_d = double_step_q;
    cutoff_d = cutoff_q;
    first_pass_d = first_pass_q;
    second_pass_d = second_pass_q;
    finished = 1'b0;

    case (step_q)
      core_pkg::Idle: begin
        if (clear_i) node_d.totals = '0;
        if (start_i) begin
          node_d.promoting = 1'b0;
          node_d.depth = {1'b0, job_i.depth};
          node_d.best = NoScore;
          node_d.rule50 = job_i.rule50;
          node_d.past = history_length_i;
          node_d.castling = job_i.castling;
          node_d.passant = {job_i.passant_file, 2'b00};
          node_d.move.to = job_i.first_move[11:6];
          double_step_d = job_i.passant;
          first_pass_d = job_i.first_move != '0;
          second_pass_d = 1'b0;
          step_d = core_pkg::Threats;
        end
      end

      core_pkg::Threats: begin
        double_step_d = 1'b0;
        step_d = double_step_q && passant_near_i ? core_pkg::PassantWest : core_pkg::Reach;
      end

      core_pkg::PassantWest: begin
        node_d.passant.west = passant_safe_i;
        step_d = core_pkg::PassantEast;
      end

      core_pkg::PassantEast: begin
        node_d.passant.east = passant_safe_i;
        step_d = core_pkg::Reach;
      end

      core_pkg::Reach: begin
        node_d.quiescent = horizon && !in_check_i;
        node_d.extended = !horizon && in_check_i && job_i.check_extension;
        cutoff_d = 1'b0;
        step_d = core_pkg::Taper;
      end

      core_pkg::Taper: begin
        node_d.todo = node_q.quiescent ? noisy_targets_i : targets_i;
        if (root ? first_pass_q
                 : job_i.quiescence_limit && node_q.quiescent && node_q.depth == RecaptureDepth)
          node_d.todo = node_d.todo & core_pkg::square_set(to);
        step_d = core_pkg::Decide;
      end

      core_pkg::Decide: begin
        if (!repetition_busy_i) begin
          step_d = core_pkg::Unmake;
          if (targets_i == '0) begin
            node_d.best = in_check_i ? Mated + {10'b0, ply_q} : '0;
          end else if (!root && !job_i.perft && (repeated_i || node_q.rule50 >= FiftyMoves)) begin
            node_d.best = '0;
          end else if (ply_q == job_i.ply_limit) begin
            node_d.best = static_score_i;
          end else if (node_q.quiescent && !(root && second_pass_q)) begin
            node_d.best = static_score_i;
            if (node_q.todo != '0 && static_score_i < beta_q) step_d = core_pkg::FindVictim;
          end else if (node_q.todo != '0) begin
            step_d = core_pkg::FindVictim;
          end
        end
      end

      core_pkg::FindVictim: begin
        node_d.move.to = picked_square_i;
        node_d.move.victim = picked_type_i;
        step_d = core_pkg::Radiate;
      end

      core_pkg::Radiate: begin
        node_d.todo = node_q.todo & ~core_pkg::square_set(to) | aggressors_i;
        step_d = core_pkg::FindAggressor;
      end

      core_pkg::FindAggressor: begin
        node_d.move.from = picked_square_i;
        node_d.move.mover = picked_type_i;
        step_d = core_pkg::Make;
      end

      core_pkg::Make: begin
        node_d = tried;
        step_d = tried.resume;
        if (playing_o) begin
          node_d.totals = totals_i;
          node_d.promoting = 1'b0;
          node_d.best = NoScore;
          if (!node_q.extended && node_q.depth != RecaptureDepth)
            node_d.depth = node_q.depth - 5'd1;
          if (pawn_move || node_q.move.victim != core_pkg::NoType) begin
            node_d.rule50 = '0;
            node_d.past = '0;
          end else begin
            node_d.rule50 = node_q.rule50 + 7'd1;
            node_d.past = node_q.past + 7'd1;
          end
          node_d.castling = node_q.castling & ~rights_lost(from) & ~rights_lost(to);
          node_d.passant = {to[2:0], 2'b00};
          double_step_d = pawn_move && from[3] == to[3];
          step_d = has_extra(kind) ? core_pkg::ExtraLift : core_pkg::Threats;
        end
      end

      core_pkg::ExtraLift: step_d = core_pkg::ExtraDrop;

      core_pkg::ExtraDrop: step_d = core_pkg::Threats;

      core_pkg::Unmake: begin
        if (!root) begin
          node_d = parent;
          if ($signed(-node_q.best) > $signed(parent.best)) node_d.best = -node_q.best;
          cutoff_d = !failed_high && !job_i.perft;
          step_d = has_extra(parent.move.kind) ? core_pkg::ExtraUndo :
                   cutoff_d ? core_pkg::Unmake : parent.resume;
        end else if (first_pass_q && !failed_high) begin
          node_d.promoting = 1'b0;
          first_pass_d = 1'b0;
          second_pass_d = 1'b1;
          step_d = core_pkg::Threats;
        end else begin
          finished = 1'b1;
        end
      end

      core_pkg::ExtraUndo: step_d = cutoff_q ? core_pkg::Unmake : node_q.resume;

      default: ;
    endcase
  end

  logic popping, stopping;
  assign popping = step_q == core_pkg::Unmake && !root;
  assign stopping = step_q != core_pkg::Idle && (finished || out_of_budget || cancel_i);
  assign ply_d = popping ? ply_q - 6'd1 : ply_q;

  always_ff @(posedge clk_i) begin
    node_q <= node_d;
    step_q <= !rst_ni || stopping ? core_pkg::Idle : step_d;
    double_step_q <= double_step_d;
    cutoff_q <= cutoff_d;
    first_pass_q <= first_pass_d;
    second_pass_q <= second_pass_d;
    done_o <= rst_ni && stopping;

    if (stopping) begin
      outcome_q <= finished ? 2'(wire_pkg::WIRE_OUTCOME_DONE) :
                   out_of_budget ? 2'(wire_pkg::WIRE_OUTCOME_OUT_OF_BUDGET) :
                                   2'(wire_pkg::WIRE_OUTCOME_CANCELLED);
    end

    if (clear_i) ply_q <= '0;
    else ply_q <= playing_o ? ply_q + 6'd1 : ply_d;

    if (start_i) begin
      side_o <= job_i.side;
      bias_o <= job_i.bias;
      beta_q <= job_i.beta;
      other_beta_q <= 16'd1 - job_i.beta;
      nodes_q <= 32'd1;
      leaves_q <= '0;
    end else begin
      if (playing_o || popping) begin
        side_o <= !side_o;
        bias_o <= -bias_o;
        beta_q <= other_beta_q;
        other_beta_q <= beta_q;
      end
      if (playing_o && !out_of_budget) nodes_q <= nodes_q + 32'd1;
      if (step_q == core_pkg::Make && counted) leaves_q <= leaves_q + 32'd1;
    end
  end

  assign step_o = step_q;
  assign ply_o = ply_q;
  assign node_o = node_q;
  assign move_o = step_q == core_pkg::Unmake ? parent.move :
                  step_q == core_pkg::Make ? tried.move : node_q.move;
  assign result_o = {
    outcome_q, node_q.best, cutoff_q ? {1'b0, node_q.move.kind, to, from} : 16'b0, nodes_q, leaves_q
  };
endmodule
