// The core's end of the wire protocol (docs/protocol.md): reads frames, loads and starts the
// search, and writes its result. While a job runs only a cancel is read; other frames wait.
`default_nettype none

module core_port (
  input  logic                 clk_i,
  input  logic                 rst_ni,
  // From the link
  input  logic                 in_valid_i,
  output logic                 in_ready_o,
  input  logic [31:0]          in_data_i,
  // To the link
  output logic                 out_valid_o,
  input  logic                 out_ready_i,
  output logic [31:0]          out_data_o,
  // The search
  output core_pkg::weight_t    weight_o,
  output logic                 clear_o,
  output core_pkg::placement_t piece_o,
  output logic                 history_valid_o,
  output logic [31:0]          history_key_o,
  output logic                 start_o,
  output logic                 cancel_o,
  output core_pkg::job_t       job_o,
  input  logic                 done_i,
  input  core_pkg::result_t    result_i
);
  localparam int JobBits = 32 * wire_pkg::WIRE_JOB_WORDS;
  localparam int ResultBits = 32 * wire_pkg::WIRE_RESULT_WORDS;
  localparam int PieceBits = wire_pkg::WIRE_PIECE_BITS;

  // A field of the frame in `bits`.
  `define WIRE_FIELD(bits, name) bits[wire_pkg::WIRE_``name``_AT+:wire_pkg::WIRE_``name``_BITS]

  typedef enum logic [2:0] {
    Header,
    Weights,
    Fields,
    Pieces,
    History,
    Running,
    Skip,  // the rest of a frame that is refused
    Reply
  } state_e;

  state_e state_q;
  logic [31:0] word_q;
  logic word_valid_q, take;
  logic [7:0] left_q;     // words of this frame still to take
  logic [4:0] index_q;    // of the field word, piece word or result word
  logic [1:0] piece_q;    // within its word
  logic [15:0] tag_q;     // for weights, the next address
  logic [JobBits-1:32] fields_q;
  logic [wire_pkg::WIRE_CYCLES_BITS-1:0] cycles_q;
  logic refused_q;

  // Frames in

  logic known, is_cancel, reading;
  logic [3:0] frame_type;
  logic [4:0] piece_words;
  assign frame_type = `WIRE_FIELD(word_q, TYPE);
  assign known = `WIRE_FIELD(word_q, VERSION) == 4'(wire_pkg::WIRE_VERSION);
  assign is_cancel = known && frame_type == 4'(wire_pkg::WIRE_TYPE_CANCEL) &&
                     `WIRE_FIELD(word_q, LENGTH) == '0;
  assign piece_words = `WIRE_FIELD(fields_q, PIECE_WORDS);
  assign reading = word_valid_q && left_q != '0;

  always_comb begin
    case (state_q)
      Header: take = word_valid_q;
      Pieces: take = reading && piece_q == 2'(wire_pkg::WIRE_PIECES_PER_WORD - 1);
      Running: take = word_valid_q && is_cancel;
      Reply: take = 1'b0;
      default: take = reading;
    endcase
  end
  assign in_ready_o = !word_valid_q || take;

  always_ff @(posedge clk_i) begin
    if (in_ready_o) begin
      word_valid_q <= in_valid_i;
      word_q <= in_data_i;
    end
    if (take && state_q != Running) left_q <= left_q - 8'd1;
    cancel_o <= state_q == Running && take && `WIRE_FIELD(word_q, TAG) == tag_q;
    if (state_q != Reply) cycles_q <= cycles_q + 1'b1;

    case (state_q)
      Header: begin
        left_q <= `WIRE_FIELD(word_q, LENGTH);
        tag_q <= `WIRE_FIELD(word_q, TAG);
        index_q <= '0;
        piece_q <= '0;
        cycles_q <= '0;
        refused_q <= 1'b0;
        if (take && !is_cancel) begin
          if (known && frame_type == 4'(wire_pkg::WIRE_TYPE_WEIGHTS)) state_q <= Weights;
          else if (known && frame_type == 4'(wire_pkg::WIRE_TYPE_JOB)) state_q <= Fields;
          else state_q <= Skip;
        end
      end
      Weights: begin
        if (left_q == '0) state_q <= Header;
        if (take) tag_q <= tag_q + 16'd1;
      end
      Fields: begin
        if (left_q == '0) state_q <= Skip;
        if (take) begin
          fields_q <= {word_q, fields_q[JobBits-1:64]};
          index_q <= index_q + 5'd1;
          if (index_q == 5'(wire_pkg::WIRE_JOB_WORDS - 2)) begin
            index_q <= 5'd1;
            state_q <= Pieces;
          end
        end
      end
      Pieces: begin
        if (left_q == '0) state_q <= Skip;
        if (reading) piece_q <= take ? 2'd0 : piece_q + 2'd1;
        if (take) index_q <= index_q + 5'd1;
        if (take && index_q == piece_words) state_q <= History;
      end
      History: if (left_q == '0) state_q <= Running;
      Running: begin
        index_q <= '0;
        if (done_i) state_q <= Reply;
      end
      Skip: begin
        index_q <= '0;
        refused_q <= 1'b1;
        if (left_q == '0) state_q <= Reply;
      end
      default: begin
        if (out_ready_i) index_q <= index_q + 5'd1;
        if (out_ready_i && index_q == 5'(wire_pkg::WIRE_RESULT_WORDS - 1)) state_q <= Header;
      end
    endcase

    if (!rst_ni) begin
      state_q <= Header;
      word_valid_q <= 1'b0;
    end
  end

  logic [PieceBits-1:0] piece;
  assign piece = piece_q == 2'd0 ? word_q[0+:PieceBits] :
                 piece_q == 2'd1 ? word_q[PieceBits+:PieceBits] : word_q[2*PieceBits+:PieceBits];

  assign weight_o = {state_q == Weights && reading, tag_q[10:0], word_q};
  assign clear_o = state_q == Fields;
  assign piece_o = {state_q == Pieces && reading && piece[9:6] < core_pkg::NoPiece, piece};
  assign history_valid_o = state_q == History && reading;
  assign history_key_o = word_q;
  assign start_o = state_q == History && left_q == '0;

  logic [7:0] features;
  logic unused_reserved;
  assign features = `WIRE_FIELD(fields_q, FEATURES);
  assign unused_reserved = ^fields_q;

  assign job_o.perft = `WIRE_FIELD(fields_q, PERFT);
  assign job_o.check_extension = (features & 8'(wire_pkg::WIRE_FEATURE_CHECK_EXTENSION)) != '0;
  assign job_o.quiescence_limit = (features & 8'(wire_pkg::WIRE_FEATURE_QUIESCENCE_LIMIT)) != '0;
  assign job_o.ply_limit = `WIRE_FIELD(fields_q, PLY_LIMIT);
  assign job_o.depth = `WIRE_FIELD(fields_q, DEPTH);
  assign job_o.beta = `WIRE_FIELD(fields_q, BETA);
  assign job_o.bias = `WIRE_FIELD(fields_q, BIAS);
  assign job_o.first_move = `WIRE_FIELD(fields_q, FIRST_MOVE);
  assign job_o.budget = `WIRE_FIELD(fields_q, BUDGET);
  assign job_o.side = `WIRE_FIELD(fields_q, SIDE);
  assign job_o.castling = `WIRE_FIELD(fields_q, CASTLING);
  assign job_o.passant = `WIRE_FIELD(fields_q, EN_PASSANT);
  assign job_o.passant_file = `WIRE_FIELD(fields_q, EN_PASSANT_FILE);
  assign job_o.rule50 = `WIRE_FIELD(fields_q, RULE50);

  // Frames out

  logic [ResultBits-1:0] reply;
  always_comb begin
    reply = '0;
    out_data_o = '0;
    if (out_valid_o) begin
      `WIRE_FIELD(reply, TYPE) = 4'(wire_pkg::WIRE_TYPE_RESULT);
      `WIRE_FIELD(reply, VERSION) = 4'(wire_pkg::WIRE_VERSION);
      `WIRE_FIELD(reply, LENGTH) = 8'(wire_pkg::WIRE_RESULT_WORDS - 1);
      `WIRE_FIELD(reply, TAG) = tag_q;
      `WIRE_FIELD(reply, OUTCOME) = refused_q ? 2'(wire_pkg::WIRE_OUTCOME_FAILED) : result_i.outcome;
      if (!refused_q) begin
        `WIRE_FIELD(reply, NODES) = result_i.nodes;
        `WIRE_FIELD(reply, CYCLES) = cycles_q;
        `WIRE_FIELD(reply, SCORE) = result_i.score;
        `WIRE_FIELD(reply, MOVE) = result_i.move;
        if (job_o.perft) `WIRE_FIELD(reply, LEAVES) = result_i.leaves;
      end
      for (int i = 0; i < wire_pkg::WIRE_RESULT_WORDS; i++) begin
        if (index_q == 5'(i)) out_data_o = reply[32*i+:32];
      end
    end
  end
  assign out_valid_o = state_q == Reply;

  `undef WIRE_FIELD
endmodule
