// The link through the board's own FT231X: 8N1 at 3 Mbaud. A bit is no whole number of cycles, so
// each side keeps a phase, which gains the baud rate each cycle and wraps at the clock's.
`default_nettype none

module board_uart (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       rx_i,
  output logic       tx_o,
  // A byte received is offered for one cycle
  output logic       in_valid_o,
  output logic [7:0] in_data_o,
  input  logic       out_valid_i,
  output logic       out_ready_o,
  input  logic [7:0] out_data_i
);
  localparam logic [4:0] Baud = 5'd3;  // in millions, as is the clock
  localparam logic [4:0] Wrap = 5'(board_pkg::LINK_TICKS_PER_US) - Baud;
  // A start bit is seen half a cycle late on average, and the phase starts a cycle after that.
  localparam logic [4:0] HalfBit = 5'((board_pkg::LINK_TICKS_PER_US + 1) / 2);

  function automatic logic [4:0] advance(input logic [4:0] phase);
    advance = phase >= Wrap ? phase - Wrap : phase + Baud;
  endfunction

  logic [4:0] rx_phase_q;
  logic [3:0] rx_left_q;
  logic rx_q, rx_q2;
  always_ff @(posedge clk_i) begin
    {rx_q, rx_q2} <= {rx_i, rx_q};
    rx_phase_q <= advance(rx_phase_q);
    in_valid_o <= 1'b0;
    if (rx_left_q == '0) begin
      rx_phase_q <= HalfBit;
      if (!rx_q2) rx_left_q <= 4'd10;
    end else if (rx_phase_q >= Wrap) begin
      rx_left_q <= rx_left_q == 4'd10 && rx_q2 ? '0 : rx_left_q - 4'd1;
      if (rx_left_q == 4'd1) in_valid_o <= rx_q2;
      else in_data_o <= {rx_q2, in_data_o[7:1]};
    end
    if (!rst_ni) {rx_left_q, in_valid_o} <= '0;
  end

  logic [4:0] tx_phase_q;
  logic [3:0] tx_left_q;
  logic [7:0] tx_data_q;
  assign out_ready_o = tx_left_q == '0 && tx_phase_q >= Wrap;
  always_ff @(posedge clk_i) begin
    tx_phase_q <= advance(tx_phase_q);
    if (out_valid_i && out_ready_o) begin
      {tx_data_q, tx_o} <= {out_data_i, 1'b0};
      tx_left_q <= 4'd9;
    end else if (tx_left_q != '0 && tx_phase_q >= Wrap) begin
      {tx_data_q, tx_o} <= {1'b1, tx_data_q};
      tx_left_q <= tx_left_q - 4'd1;
    end
    if (!rst_ni) {tx_phase_q, tx_left_q, tx_o} <= 10'd1;
  end
endmodule
