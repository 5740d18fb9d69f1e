// Both links as one stream of bytes each way, on the board's clock. The FIFO takes over with its
// first byte, and keeps the board until it has been silent for a second and the UART speaks. So a
// program that probes the serial port cannot disturb a game.
`default_nettype none

module board_links (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       async_rst_ni,
  // The pins
  input  logic       uart_rx_i,
  output logic       uart_tx_o,
  input  logic       fifo_clk_i,
  input  logic       fifo_rxf_ni,
  input  logic       fifo_txe_ni,
  input  logic [7:0] fifo_data_i,
  output logic [7:0] fifo_data_o,
  output logic       fifo_drives_o,
  output logic       fifo_oe_no,
  output logic       fifo_rd_no,
  output logic       fifo_wr_no,
  output logic       fifo_siwu_no,
  // A byte received is offered for one cycle
  output logic       in_valid_o,
  output logic [7:0] in_data_o,
  input  logic       out_valid_i,
  output logic       out_ready_o,
  input  logic [7:0] out_data_i,
  output logic       uses_fifo_o
);
  logic [7:0] uart_byte, fifo_byte, read_byte, write_byte;
  logic uart_valid, uart_ready, fifo_valid, fifo_ready;
  logic fifo_rst_n, reads, has_room, write_valid, write_ready, unused_reset;

  board_uart uart (
    .clk_i, .rst_ni, .rx_i(uart_rx_i), .tx_o(uart_tx_o),
    .in_valid_o(uart_valid), .in_data_o(uart_byte),
    .out_valid_i(out_valid_i && !uses_fifo_o), .out_ready_o(uart_ready), .out_data_i
  );

  board_reset fifo_reset (
    .clk_i(fifo_clk_i), .rst_ni(async_rst_ni), .async_rst_no(fifo_rst_n), .rst_no(unused_reset)
  );
  board_ft232h ft232h (
    .clk_i(fifo_clk_i), .rst_ni(fifo_rst_n), .rxf_ni(fifo_rxf_ni), .txe_ni(fifo_txe_ni),
    .data_i(fifo_data_i), .data_o(fifo_data_o), .drives_o(fifo_drives_o), .oe_no(fifo_oe_no),
    .rd_no(fifo_rd_no), .wr_no(fifo_wr_no), .siwu_no(fifo_siwu_no),
    .in_write_o(reads), .in_has_room_i(has_room), .in_data_o(read_byte),
    .out_valid_i(write_valid), .out_ready_o(write_ready), .out_data_i(write_byte)
  );
  board_crossing #(.Width(8), .Spare(3)) from_fifo (
    .in_clk_i(fifo_clk_i), .in_rst_ni(fifo_rst_n), .in_write_i(reads), .in_ready_o(has_room),
    .in_data_i(read_byte),
    .out_clk_i(clk_i), .out_rst_ni(async_rst_ni), .out_valid_o(fifo_valid), .out_ready_i(1'b1),
    .out_data_o(fifo_byte)
  );
  board_crossing #(.Width(8)) to_fifo (
    .in_clk_i(clk_i), .in_rst_ni(async_rst_ni),
    .in_write_i(out_valid_i && uses_fifo_o && fifo_ready), .in_ready_o(fifo_ready),
    .in_data_i(out_data_i),
    .out_clk_i(fifo_clk_i), .out_rst_ni(fifo_rst_n), .out_valid_o(write_valid),
    .out_ready_i(write_ready), .out_data_o(write_byte)
  );

  logic [25:0] silence_q;  // of the FIFO; stops once its top bit is set
  assign out_ready_o = uses_fifo_o ? fifo_ready : uart_ready;
  always_ff @(posedge clk_i) begin
    silence_q <= fifo_valid ? '0 : silence_q + {25'b0, !silence_q[25]};
    if (fifo_valid || (uart_valid && silence_q[25])) uses_fifo_o <= fifo_valid;
    in_valid_o <= fifo_valid || (uart_valid && silence_q[25]);
    in_data_o <= fifo_valid ? fifo_byte : uart_byte;
    if (!rst_ni) {silence_q, uses_fifo_o, in_valid_o} <= {1'b1, 27'b0};
  end
endmodule
