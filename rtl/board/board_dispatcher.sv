// Gives the oldest job to a free slot, and passes cancels on. It looks at one slot in each cycle.
// A job that was cancelled in the queue still goes to a slot, and its cancel follows it. Advice
// does not wait for a slot, and goes to every core.
`default_nettype none

module board_dispatcher #(
  parameter int Cores = 1
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic [Cores-1:0]    enabled_i,
  input  logic                hold_i,
  output logic                is_idle_o,
  // A frame has just arrived whole
  input  logic                job_arrives_i,
  input  logic                cancel_arrives_i,
  input  logic [board_pkg::LINK_TICKET_BITS-1:0] ticket_i,
  // The queue of jobs
  input  logic                job_valid_i,
  output logic                job_ready_o,
  input  logic [31:0]         job_word_i,
  // The queue of advice
  input  logic                advice_valid_i,
  output logic                advice_ready_o,
  input  logic [31:0]         advice_word_i,
  // To the cores
  output logic [Cores-1:0]    core_valid_o,
  input  logic [Cores-1:0]    core_ready_i,
  output logic [31:0]         core_word_o,
  // From the collector
  input  logic [7:0]          ended_slot_i,
  output logic [15:0]         ended_tag_o,
  input  logic                ends_i,
  // For the firmware
  output logic [16*Cores-1:0] busy_o,
  output logic [16*Cores-1:0] stopping_o,
  output logic [board_pkg::LINK_TICKETS-1:0] held_o
);
  localparam int Slots = 16 * Cores;
  localparam int SlotBits = $clog2(Slots);
  localparam int TicketBits = board_pkg::LINK_TICKET_BITS;

  typedef enum logic [2:0] {
    Scan,
    Advise,
    Start,
    Copy,
    Cancel
  } state_e;

  state_e state_q;
  logic [SlotBits-1:0] slot_q, ended_slot;
  logic [7:0] left_q;
  logic [15:0] tags[Slots];
  logic [board_pkg::LINK_TICKETS-1:0] cancelled_q;
  logic [Cores-1:0] core, advised_q, owed_q, still_owed;
  logic moves, unused;
  assign ended_slot = ended_slot_i[SlotBits-1:0];
  assign ended_tag_o = tags[ended_slot];
  assign unused = ^ended_slot_i;
  assign core = Cores'(1) << (slot_q >> 4);
  assign is_idle_o = state_q == Scan;
  assign core_valid_o = state_q == Advise ? (advice_valid_i ? owed_q : '0) :
                        state_q == Cancel || (state_q != Scan && job_valid_i) ? core : '0;
  assign moves = (core_valid_o & core_ready_i) != '0;
  assign job_ready_o = moves && (state_q == Start || state_q == Copy);
  assign still_owed = owed_q & ~core_ready_i;
  assign advice_ready_o = state_q == Advise && advice_valid_i && still_owed == '0;

  board_pkg::header_t job, cancel;
  assign job = job_word_i;
  assign cancel = {12'b0, slot_q[3:0], 8'b0, 4'(wire_pkg::WIRE_VERSION),
                   4'(wire_pkg::WIRE_TYPE_CANCEL)};
  assign core_word_o = state_q == Advise ? advice_word_i : state_q == Cancel ? cancel :
                       state_q == Start ? {cancel.tag, job.length, job.version, job.kind} :
                                          job_word_i;

  logic may_send, must_stop;
  assign may_send = !hold_i && (core & enabled_i) != '0;
  assign must_stop = !stopping_o[slot_q] && cancelled_q[tags[slot_q][TicketBits-1:0]];

  always_ff @(posedge clk_i) if (state_q == Start) tags[slot_q] <= job.tag;

  always_ff @(posedge clk_i) begin
    case (state_q)
      Scan: begin
        {advised_q, owed_q} <= {2{enabled_i}};
        left_q <= advice_word_i[wire_pkg::WIRE_LENGTH_AT+:8];
        if (!hold_i && advice_valid_i) begin
          state_q <= Advise;
        end else if (may_send && !busy_o[slot_q] && job_valid_i) begin
          state_q <= Start;
        end else if (may_send && busy_o[slot_q] && must_stop) begin
          stopping_o[slot_q] <= 1'b1;
          state_q <= Cancel;
        end else begin
          slot_q <= slot_q == SlotBits'(Slots - 1) ? '0 : slot_q + SlotBits'(1);
        end
      end
      Advise: begin
        if (advice_valid_i) owed_q <= advice_ready_o ? advised_q : still_owed;
        if (advice_ready_o) left_q <= left_q - 8'd1;
        if (advice_ready_o && left_q == '0) state_q <= Scan;
      end
      Start: begin
        busy_o[slot_q] <= 1'b1;
        left_q <= job.length;
        if (moves) state_q <= Copy;
      end
      Copy: begin
        if (moves) left_q <= left_q - 8'd1;
        if (moves && left_q == 8'd1) state_q <= Scan;
      end
      default: if (moves) state_q <= Scan;
    endcase

    if (ends_i) begin
      busy_o[ended_slot] <= 1'b0;
      stopping_o[ended_slot] <= 1'b0;
      held_o[ended_tag_o[TicketBits-1:0]] <= 1'b0;
    end
    if (job_arrives_i) held_o[ticket_i] <= 1'b1;
    if (job_arrives_i || cancel_arrives_i) cancelled_q[ticket_i] <= cancel_arrives_i;

    if (!rst_ni) begin
      state_q <= Scan;
      slot_q <= '0;
      {busy_o, stopping_o, held_o} <= '0;
    end
  end

`ifndef SYNTHESIS
  logic was_reset_q = 1'b0;
  core_handshake given_job (
    .clk_i, .is_running_i(was_reset_q && rst_ni),
    .valid_i(job_valid_i), .ready_i(job_ready_o), .data_i(job_word_i)
  );
  core_handshake given_advice (
    .clk_i, .is_running_i(was_reset_q && rst_ni),
    .valid_i(advice_valid_i), .ready_i(advice_ready_o), .data_i(advice_word_i)
  );
  for (genvar i = 0; i < Cores; i++) begin : g_core
    core_handshake out (
      .clk_i, .is_running_i(was_reset_q && rst_ni),
      .valid_i(core_valid_o[i]), .ready_i(core_ready_i[i]), .data_i(core_word_o)
    );
  end
  logic was_scanning_q;
  always_ff @(posedge clk_i) begin
    was_reset_q <= was_reset_q || !rst_ni;
    was_scanning_q <= state_q == Scan;
    if (was_reset_q) begin
      starts_in_a_free_slot: assert (!(was_scanning_q && state_q == Start) || !busy_o[slot_q]);
      stops_only_busy_slots: assert ((stopping_o & ~busy_o) == '0);
    end
  end
`endif
endmodule
