// The core's end of the wire protocol (docs/protocol.md): reads frames into the slots and the
// tables, and writes results and entries. It takes a word in every cycle, but while it forgets or
// refuses, or the ring has yet to take the last piece of advice.
`default_nettype none

module core_port (
  input  logic                clk_i,
  input  logic                rst_ni,
  // From the link
  input  logic                in_valid_i,
  output logic                in_ready_o,
  input  logic [31:0]         in_data_i,
  // To the link
  output logic                out_valid_o,
  input  logic                out_ready_i,
  output logic [31:0]         out_data_o,
  // The search
  output logic                forget_o,
  output logic [11:0]         forget_address_o,
  output core_pkg::weight_t   weight_o,
  output core_pkg::job_word_t word_o,
  output logic [15:0]         pending_o,
  output logic [15:0]         cancelled_o,
  output logic                entry_valid_o,
  input  logic                entry_ready_i,
  output core_pkg::finding_t  entry_o,
  output logic                residual_valid_o,
  input  logic                residual_ready_i,
  output core_pkg::residual_t residual_o,
  input  logic                report_valid_i,
  output logic                report_ready_o,
  input  core_pkg::finding_t  report_i,
  input  logic                result_valid_i,
  output logic                result_ready_o,
  input  logic [3:0]          result_slot_i,
  input  core_pkg::result_t   result_i
);
  localparam int ResultBits = 32 * wire_pkg::WIRE_RESULT_WORDS;
  localparam int HalfBits = wire_pkg::WIRE_HALF_ENTRY_BITS;

  // A field of the frame in `bits`.
  `define WIRE_FIELD(bits, name) bits[wire_pkg::WIRE_``name``_AT+:wire_pkg::WIRE_``name``_BITS]

  typedef enum logic [2:0] {
    Header,
    Weights,
    Fields,
    Payload,
    Entry,
    Residuals,
    Skip,  // the rest of a frame that is refused
    Forget
  } state_e;

  state_e state_q;
  logic [31:0] word_q;
  logic word_valid_q, take;
  logic [7:0] left_q;    // words of this frame still to take
  logic has_left_q;
  logic [4:0] index_q;   // of the field word or payload word; for weights, bit 0 is the half
  logic [15:0] tag_q;    // for weights, the next address
  logic [11:0] sweep_q;  // covers the histories twice, for the ring's stray writes to them
  logic [2:0] out_left_q;
  logic refuses;

  // Frames in

  logic known, is_job, is_entry, is_bare, is_held_up;
  logic [3:0] frame_type, slot;
  logic [7:0] length;
  assign frame_type = `WIRE_FIELD(word_q, TYPE);
  assign length = `WIRE_FIELD(word_q, LENGTH);
  assign slot = word_q[wire_pkg::WIRE_TAG_AT+:4];
  assign known = `WIRE_FIELD(word_q, VERSION) == 4'(wire_pkg::WIRE_VERSION);
  assign is_bare = known && length == '0;
  assign is_job = known && frame_type == 4'(wire_pkg::WIRE_TYPE_JOB) && !pending_o[slot] &&
                  length >= 8'(wire_pkg::WIRE_JOB_WORDS) &&
                  length < 8'(wire_pkg::WIRE_JOB_WORDS_MAX);
  assign is_entry = known && frame_type == 4'(wire_pkg::WIRE_TYPE_ENTRY) &&
                    length == 8'(wire_pkg::WIRE_ENTRY_WORDS - 1);
  assign is_held_up = state_q == Forget || (state_q == Entry && entry_valid_o) ||
                      (state_q == Residuals && residual_valid_o);
  assign take = word_valid_q && (state_q == Header || (!is_held_up && has_left_q));
  assign in_ready_o = !word_valid_q || take;
  assign refuses = state_q == Skip && !has_left_q && out_left_q == '0;
  assign forget_address_o = sweep_q;

  always_ff @(posedge clk_i) begin
    if (in_ready_o) begin
      word_valid_q <= in_valid_i;
      word_q <= in_data_i;
    end
    if (take) begin
      left_q <= left_q - 8'd1;
      has_left_q <= left_q != 8'd1;
      index_q <= index_q + 5'd1;
    end
    sweep_q <= state_q == Forget ? sweep_q + 12'd1 : '0;
    forget_o <= state_q == Forget;

    weight_o.valid <= state_q == Weights && take && index_q[0] && !tag_q[15];
    {weight_o.select, weight_o.address} <= tag_q[14:0];
    if (state_q == Weights && take)
      weight_o.data <= {word_q[HalfBits-1:0], weight_o.data[HalfBits+:HalfBits]};
    word_o <= {state_q == Fields && take, state_q == Payload && take, left_q == 8'd1, tag_q[3:0],
        index_q, word_q};
    if (word_o.is_payload && word_o.is_last) pending_o[word_o.slot] <= 1'b1;
    if (result_valid_i && result_ready_o) pending_o[result_slot_i] <= 1'b0;

    case (state_q)
      Header: begin
        left_q <= length;
        has_left_q <= length != '0;
        tag_q <= `WIRE_FIELD(word_q, TAG);
        index_q <= '0;
        if (take) begin
          if (is_job) begin
            cancelled_o[slot] <= 1'b0;
            state_q <= Fields;
          end else if (is_entry) begin
            state_q <= Entry;
          end else if (known && frame_type == 4'(wire_pkg::WIRE_TYPE_RESIDUALS)) begin
            state_q <= Residuals;
          end else if (is_bare && frame_type == 4'(wire_pkg::WIRE_TYPE_CANCEL)) begin
            cancelled_o[slot] <= 1'b1;
          end else if (is_bare && frame_type == 4'(wire_pkg::WIRE_TYPE_FORGET)) begin
            state_q <= Forget;
          end else begin
            state_q <= known && frame_type == 4'(wire_pkg::WIRE_TYPE_WEIGHTS) ? Weights : Skip;
          end
        end
      end
      Weights: begin
        if (!has_left_q) state_q <= Header;
        if (take && index_q[0]) tag_q <= tag_q + 16'd1;
      end
      Fields: begin
        if (take && index_q == 5'(wire_pkg::WIRE_JOB_WORDS - 2)) begin
          index_q <= '0;
          state_q <= Payload;
        end
      end
      Payload, Entry, Residuals: if (!has_left_q) state_q <= Header;
      Skip: if (refuses) state_q <= Header;
      default: begin
        pending_o <= '0;
        if (sweep_q == '1) state_q <= Header;
      end
    endcase

    if (!rst_ni) begin
      state_q <= Forget;
      sweep_q <= '0;
      forget_o <= 1'b1;
      word_valid_q <= 1'b0;
      word_o <= '0;
      weight_o.valid <= 1'b0;
    end
  end

  // Advice

  logic [32*wire_pkg::WIRE_ENTRY_WORDS-1:0] given_q;
  logic [14:0] given_move;
  logic unused_given;
  assign given_move = `WIRE_FIELD(given_q, ENTRY_MOVE);
  assign unused_given = ^{given_q, report_i.hint};
  assign entry_o = {`WIRE_FIELD(given_q, ENTRY_KEY), `WIRE_FIELD(given_q, ENTRY_SCORE),
                    `WIRE_FIELD(given_q, ENTRY_DEPTH), `WIRE_FIELD(given_q, ENTRY_GENERATION),
                    `WIRE_FIELD(given_q, ENTRY_LOWER), `WIRE_FIELD(given_q, ENTRY_MOVER),
                    given_move[11:6], `WIRE_FIELD(given_q, ENTRY_BLACK), given_move};

  always_ff @(posedge clk_i) begin
    if (entry_ready_i) entry_valid_o <= 1'b0;
    if (state_q == Entry && take) begin
      given_q <= {word_q, given_q[$bits(given_q)-1:64], tag_q, 16'b0};
      entry_valid_o <= left_q == 8'd1;
    end
    if (residual_ready_i) residual_valid_o <= 1'b0;
    if (state_q == Residuals && take) begin
      residual_o <= {`WIRE_FIELD(word_q, RESIDUAL_ADDRESS), `WIRE_FIELD(word_q, RESIDUAL_VALUE)};
      residual_valid_o <= 1'b1;
    end
    if (state_q == Forget) {entry_valid_o, residual_valid_o} <= '0;
  end

  // Frames out. A result is offered only once in a while, so entries hold back for one that waits.

  logic [ResultBits-1:0] reply, reply_q;
  logic result_waits_q, reports;
  assign report_ready_o = result_ready_o && !result_valid_i && !result_waits_q;
  assign reports = !refuses && !result_valid_i;
  always_comb begin
    reply = '0;
    `WIRE_FIELD(reply, TYPE) = 4'(wire_pkg::WIRE_TYPE_RESULT);
    `WIRE_FIELD(reply, VERSION) = 4'(wire_pkg::WIRE_VERSION);
    `WIRE_FIELD(reply, LENGTH) = 8'(wire_pkg::WIRE_RESULT_WORDS - 1);
    if (refuses) begin
      `WIRE_FIELD(reply, TAG) = tag_q;
      `WIRE_FIELD(reply, OUTCOME) = 2'(wire_pkg::WIRE_OUTCOME_FAILED);
    end else if (reports) begin
      `WIRE_FIELD(reply, TYPE) = 4'(wire_pkg::WIRE_TYPE_ENTRY);
      `WIRE_FIELD(reply, LENGTH) = 8'(wire_pkg::WIRE_ENTRY_WORDS - 1);
      `WIRE_FIELD(reply, ENTRY_DEPTH) = report_i.depth;
      `WIRE_FIELD(reply, ENTRY_LOWER) = report_i.is_lower_bound;
      `WIRE_FIELD(reply, ENTRY_BLACK) = report_i.black;
      `WIRE_FIELD(reply, ENTRY_GENERATION) = report_i.serial;
      `WIRE_FIELD(reply, ENTRY_KEY) = report_i.key;
      `WIRE_FIELD(reply, ENTRY_SCORE) = report_i.score;
      `WIRE_FIELD(reply, ENTRY_MOVE) = report_i.move;
    end else begin
      `WIRE_FIELD(reply, TAG) = 16'(result_slot_i);
      `WIRE_FIELD(reply, OUTCOME) = result_i.outcome;
      `WIRE_FIELD(reply, LEAVES) = result_i.answer;
      `WIRE_FIELD(reply, NODES) = result_i.nodes;
      `WIRE_FIELD(reply, CYCLES) = result_i.cycles;
    end
  end

  assign result_ready_o = out_left_q == '0 && !refuses && !forget_o;
  assign out_valid_o = out_left_q != '0;
  assign out_data_o = reply_q[31:0];

  always_ff @(posedge clk_i) begin
    if (result_valid_i || forget_o) result_waits_q <= !result_ready_o && !forget_o;
    if (out_left_q == '0) begin
      reply_q <= reply;
      if (refuses || (result_valid_i && result_ready_o))
        out_left_q <= 3'(wire_pkg::WIRE_RESULT_WORDS);
      else if (report_valid_i && report_ready_o) out_left_q <= 3'(wire_pkg::WIRE_ENTRY_WORDS);
    end else if (out_ready_i) begin
      reply_q <= reply_q >> 32;
      out_left_q <= out_left_q - 3'd1;
    end
    if (!rst_ni) out_left_q <= '0;
  end

  `undef WIRE_FIELD

`ifndef SYNTHESIS
  logic was_reset_q = 1'b0, is_in_job;
  assign is_in_job = state_q == Fields || state_q == Payload;
  core_handshake out (
    .clk_i, .is_running_i(was_reset_q && rst_ni),
    .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_data_o)
  );
  always_ff @(posedge clk_i) begin
    was_reset_q <= was_reset_q || !rst_ni;
    if (was_reset_q) begin
      words_belong_to_the_job: assert (!(word_o.is_field || word_o.is_payload) ||
                                       (is_in_job && word_o.slot == tag_q[3:0]));
      job_has_a_free_slot: assert (!is_in_job || !pending_o[tag_q[3:0]]);
      no_word_beyond_a_result: assert (out_left_q <= 3'(wire_pkg::WIRE_RESULT_WORDS));
    end
  end
`endif
endmodule
