// The only way that data changes clock: a queue of 16 with Gray-coded pointers. Both resets must
// start together; each ends on its own clock.
`default_nettype none

module board_crossing #(
  parameter int Width = 32,
  parameter int Spare = 0  // writes that may still come once in_ready_o has fallen
) (
  input  logic             in_clk_i,
  input  logic             in_rst_ni,
  input  logic             in_write_i,
  output logic             in_ready_o,
  input  logic [Width-1:0] in_data_i,

  input  logic             out_clk_i,
  input  logic             out_rst_ni,
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Width-1:0] out_data_o
);
  function automatic logic [4:0] from_gray(input logic [4:0] gray);
    from_gray = gray ^ gray >> 1 ^ gray >> 2 ^ gray >> 3 ^ gray >> 4;
  endfunction

  logic [4:0] head_q, head_d, head_gray_q, head_seen_q, head_seen_q2;
  logic [4:0] tail_q, tail_d, tail_gray_q, tail_seen_q, tail_seen_q2;
  logic [Width-1:0] oldest;
  logic takes;
  assign head_d = head_q + {4'b0, in_write_i};
  assign takes = tail_gray_q != head_seen_q2 && (!out_valid_o || out_ready_i);
  assign tail_d = tail_q + 5'd1;

  core_slot_ram #(.Width(Width)) storage (
    .clk_i(in_clk_i), .write_i(in_write_i), .write_address_i(head_q[3:0]), .write_data_i(in_data_i),
    .read_address_i(tail_q[3:0]), .read_data_o(oldest)
  );

  logic [4:0] filled_q;  // a cycle old
  always_ff @(posedge in_clk_i or negedge in_rst_ni) begin
    if (!in_rst_ni) begin
      {head_q, head_gray_q, tail_seen_q, tail_seen_q2, filled_q, in_ready_o} <= '0;
    end else begin
      {head_q, head_gray_q} <= {head_d, head_d ^ head_d >> 1};
      {tail_seen_q, tail_seen_q2} <= {tail_gray_q, tail_seen_q};
      filled_q <= head_q - from_gray(tail_seen_q2);
      in_ready_o <= filled_q < 5'(14 - Spare);
    end
  end

  always_ff @(posedge out_clk_i or negedge out_rst_ni) begin
    if (!out_rst_ni) begin
      {tail_q, tail_gray_q, head_seen_q, head_seen_q2, out_valid_o} <= '0;
    end else begin
      if (takes) {tail_q, tail_gray_q} <= {tail_d, tail_d ^ tail_d >> 1};
      {head_seen_q, head_seen_q2} <= {head_gray_q, head_seen_q};
      out_valid_o <= takes || (out_valid_o && !out_ready_i);
    end
  end
  always_ff @(posedge out_clk_i) if (takes) out_data_o <= oldest;

`ifndef SYNTHESIS
  logic in_was_reset_q = 1'b0, out_was_reset_q = 1'b0, is_waiting_q, may_write;
  logic [Width-1:0] offered_q;
  logic [4:0] late_q;  // cycles since in_ready_o was high, up to Spare + 1
  always_ff @(posedge in_clk_i or negedge in_rst_ni) begin
    if (!in_rst_ni) {in_was_reset_q, late_q} <= {1'b1, 5'(Spare + 1)};
    else late_q <= in_ready_o ? 5'd1 : late_q + {4'b0, may_write};
  end
  always_ff @(posedge out_clk_i or negedge out_rst_ni) begin
    if (!out_rst_ni) {out_was_reset_q, is_waiting_q, offered_q} <= {2'b10, Width'(0)};
    else {is_waiting_q, offered_q} <= {out_valid_o && !out_ready_i, out_data_o};
  end
  assign may_write = in_ready_o || late_q < 5'(Spare + 1);

  // How far each pointer is ahead of the oldest, the tail as the writer knows it.
  logic [4:0] to_tail_seen, to_tail, to_head_seen2, to_head_seen, to_head;
  assign to_tail_seen = from_gray(tail_seen_q) - from_gray(tail_seen_q2);
  assign to_tail = tail_q - from_gray(tail_seen_q2);
  assign to_head_seen2 = from_gray(head_seen_q2) - from_gray(tail_seen_q2);
  assign to_head_seen = from_gray(head_seen_q) - from_gray(tail_seen_q2);
  assign to_head = head_q - from_gray(tail_seen_q2);
  always_ff @(posedge in_clk_i) begin
    if (in_was_reset_q && out_was_reset_q) begin
      given_room: assert (!in_write_i || may_write);
      codes_are_gray: assert (from_gray(head_gray_q) == head_q && from_gray(tail_gray_q) == tail_q);
      never_underflows: assert (to_tail_seen <= to_tail && to_tail <= to_head_seen2 &&
                                to_head_seen2 <= to_head_seen && to_head_seen <= to_head);
      never_overflows: assert (to_head + {4'b0, may_write} <= 5'd16 && to_head <= 5'd16);
      count_is_recent: assert (filled_q <= 5'd16 && to_head <= filled_q + 5'd1 && late_q != '0);
      warns_in_time: assert (!may_write || filled_q <= 5'(14 - Spare) + (in_ready_o ? '0 : late_q));
    end
  end
  always_ff @(posedge out_clk_i) begin
    if (out_was_reset_q && is_waiting_q)
      offer_stands: assert (out_valid_o && out_data_o == offered_q);
  end
`endif
endmodule
