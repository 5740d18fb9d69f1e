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
  typedef enum logic [2:0] {
    Idle,
    Release,  // the bus is the chip's from the next cycle
    Enable,
    Read,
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
  logic was_reading_q, has_byte_q, can_read, is_written, has_next;
  logic [7:0] byte_q;
  assign can_read = !rxf_nq && in_has_room_i;
  assign in_write_o = was_reading_q && !rxf_nq;
  assign is_written = state_q == Hear && !txe_nq;
  assign out_ready_o = !has_byte_q || is_written;
  assign has_next = out_ready_o ? out_valid_i : 1'b1;

  always_comb begin
    case (state_q)
      Idle: state_d = has_next && !txe_nq ? Offer : can_read ? Release : Idle;
      Release: state_d = Enable;
      Enable: state_d = Read;
      Read: state_d = can_read ? Read : Idle;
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
      {was_reading_q, has_byte_q, drives_o, quiet_q} <= '0;
      {oe_nq, rd_nq, wr_nq, siwu_nq} <= '1;
    end else begin
      state_q <= state_d;
      was_reading_q <= state_q == Read;
      has_byte_q <= has_next;
      quiet_q <= is_written ? '1 : quiet_q - {5'b0, quiet_q != '0};
      // The bus turns round through logic cells, so it is driven from a cycle before a write.
      drives_o <= state_d != Release && state_d != Enable && state_d != Read && state_q != Read;
      oe_nq <= state_d != Enable && state_d != Read;
      rd_nq <= state_d != Read;
      wr_nq <= state_d != Offer;
      siwu_nq <= quiet_q != 6'd1 || has_next;
    end
  end
endmodule
