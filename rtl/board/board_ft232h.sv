// The link through an FT232H in synchronous FIFO mode, on that chip's 60 MHz clock.
//
// Every pin has a register in its pad, so what the chip did on an edge is known a cycle later. For
// reading that only takes room to spare. But a refused byte must be offered again before the next,
// so writing waits to hear of each, and runs at half the clock.
`default_nettype none

module board_ft232h (
  input  logic       clk_i,
  input  logic       rst_ni,  // asynchronous: the clock runs only once a host has set the mode
  // The pins
  input  logic       rxf_ni,
  input  logic       txe_ni,
  input  logic [7:0] data_i,
  output logic [7:0] data_o,
  output logic       drives_o,
  output logic       oe_no,
  output logic       rd_no,
  output logic       wr_no,
  output logic       siwu_no,
  // Up to three bytes still come once in_has_room_i has fallen
  output logic       in_write_o,
  input  logic       in_has_room_i,
  output logic [7:0] in_data_o,
  input  logic       out_valid_i,
  output logic       out_ready_o,
  input  logic [7:0] out_data_i
);
  localparam logic [4:0] PulseCycles = 5'd16;  // SIWU# must be low for 250 ns

  typedef enum logic [2:0] {
    Idle,
    Enable,
    Read,
    Drive,  // the bus turns round through logic cells, so it is driven from a cycle before a write
    Offer,
    Hear
  } state_e;

  // The flow puts these in the pads. Nothing but its pin may read an output's.
  (* keep, in_pad *) logic rxf_nq, txe_nq, oe_nq, rd_nq, wr_nq, siwu_nq;
  (* keep, in_pad *) logic [7:0] in_q, out_q;
  assign {oe_no, rd_no, wr_no, siwu_no, data_o, in_data_o} =
      {oe_nq, rd_nq, wr_nq, siwu_nq, out_q, in_q};

  state_e state_q, state_d;
  logic [5:0] quiet_q;  // counts down from the last byte written; then the chip is told to send
  logic [4:0] pulse_q;  // counts down while it is told, and nothing is written meanwhile
  logic was_reading_q, has_byte_q, can_read, is_written, has_next;
  logic [7:0] byte_q;
  assign can_read = !rxf_nq && in_has_room_i;
  assign in_write_o = was_reading_q && !rxf_nq;
  assign is_written = state_q == Hear && !txe_nq;
  assign out_ready_o = !has_byte_q || is_written;
  assign has_next = out_ready_o ? out_valid_i : 1'b1;

  always_comb begin
    case (state_q)
      Idle: state_d = has_next && !txe_nq && pulse_q == '0 ? Drive : can_read ? Enable : Idle;
      Enable: state_d = Read;
      Read: state_d = can_read ? Read : Idle;
      Drive: state_d = Offer;
      Offer: state_d = Hear;
      default: state_d = is_written && out_valid_i ? Offer : Idle;
    endcase
    // The chip needs a cycle to let go of the bus.
    if (was_reading_q) state_d = state_d == Read ? Read : Idle;
  end

  always_ff @(posedge clk_i) begin
    {rxf_nq, txe_nq, in_q} <= {rxf_ni, txe_ni, data_i};
    if (out_ready_o) byte_q <= ~out_data_i;  // inverted, or synthesis would merge it with out_q
    out_q <= out_ready_o ? out_data_i : ~byte_q;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      {was_reading_q, has_byte_q, drives_o, quiet_q, pulse_q} <= '0;
      {oe_nq, rd_nq, wr_nq, siwu_nq} <= '1;
    end else begin
      state_q <= state_d;
      was_reading_q <= state_q == Read;
      has_byte_q <= has_next;
      quiet_q <= is_written ? '1 : quiet_q - {5'b0, quiet_q != '0};
      pulse_q <= quiet_q == 6'd1 && !has_next ? PulseCycles : pulse_q - {4'b0, pulse_q != '0};
      drives_o <= state_d == Drive || state_d == Offer || state_d == Hear;
      oe_nq <= state_d != Enable && state_d != Read;
      rd_nq <= state_d != Read;
      wr_nq <= state_d != Offer;
      siwu_nq <= pulse_q == '0;
    end
  end

`ifndef SYNTHESIS
  logic was_reset_q = 1'b0, was_enabled_q, drove_q, wrote_q;
  logic [2:0] had_room_q;
  logic [4:0] low_cycles_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      was_reset_q <= 1'b1;
      {was_enabled_q, drove_q, wrote_q, had_room_q, low_cycles_q} <= '0;
    end else begin
      {was_enabled_q, drove_q, wrote_q} <= {!oe_no, drives_o, !wr_no};
      had_room_q <= {had_room_q[1:0], in_has_room_i};
      low_cycles_q <= siwu_no ? '0 : low_cycles_q + {4'b0, low_cycles_q != '1};
    end
  end
  always_ff @(posedge clk_i) begin
    if (was_reset_q) begin
      one_driver: assert (!(drives_o || drove_q) || (oe_no && !was_enabled_q));
      enables_before_reading: assert (rd_no || (!oe_no && was_enabled_q));
      drives_before_writing: assert (wr_no || (drives_o && drove_q && has_byte_q));
      drives_only_to_write: assert (!(drives_o && drove_q) || !wr_no || wrote_q);
      no_write_in_a_pulse: assert (wr_no || siwu_no);
      pulse_lasts: assert (!siwu_no || low_cycles_q == '0 || low_cycles_q >= 5'd15);
      reads_into_room: assert (!in_write_o || had_room_q != '0);
    end
  end
`endif
endmodule
