// The ULX3S: its PLL and its pads. The flow sets the PLL's dividers from board.json.
`default_nettype none

module top #(
  parameter int Cores = 1
) (
  input  logic       clk_25mhz,
  input  logic       fire1,
  output logic [7:0] led,
  input  logic       ftdi_txd,  // named from the FT231X's side
  output logic       ftdi_rxd,
  output logic       wifi_gpio0,
  output logic       wifi_f1,  // the ESP32's enable is on one of these, by the board's version
  output logic       wifi_j5,
  input  logic       fifo_clk,
  input  logic       fifo_rxf_n,
  input  logic       fifo_txe_n,
  output logic       fifo_oe_n,
  output logic       fifo_rd_n,
  output logic       fifo_wr_n,
  output logic       fifo_siwu_n,
  inout  wire  [7:0] fifo_data,
  output logic        sdram_clk,
  output logic        sdram_cke,
  output logic        sdram_cs_n,
  output logic [2:0]  sdram_command_n,  // {RAS, CAS, WE}
  output logic [1:0]  sdram_bank,
  output logic [12:0] sdram_address,
  output logic [1:0]  sdram_dqm,
  inout  wire  [15:0] sdram_data
);
  // The feedback output runs at 25 MHz, so the phase detector does too, whatever the core's clock.
  logic feedback, core_clk, is_locked;
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV(1), .CLKFB_DIV(1), .FEEDBK_PATH("CLKOP"),
    .CLKOP_ENABLE("ENABLED"), .CLKOP_DIV(24), .CLKOP_CPHASE(23),
    .CLKOS_ENABLE("ENABLED"), .CLKOS_DIV(10), .CLKOS_CPHASE(9)
  ) pll (
    .CLKI(clk_25mhz), .CLKFB(feedback), .CLKOP(feedback), .CLKOS(core_clk), .LOCK(is_locked),
    .RST(1'b0), .STDBY(1'b0), .PHASESEL0(1'b0), .PHASESEL1(1'b0), .PHASEDIR(1'b1),
    .PHASESTEP(1'b1), .PHASELOADREG(1'b1), .PLLWAKESYNC(1'b0), .ENCLKOP(1'b0)
  );

  // Left alone, these pads are pulled down, and the ESP32 may then load a bitstream of its own.
  assign {wifi_gpio0, wifi_f1, wifi_j5} = 3'b100;

  logic [7:0] fifo_pads, fifo_in, fifo_out;
  logic fifo_drives, rxf_n, txe_n;
  for (genvar i = 0; i < 8; i++) begin : g_pad
    BB pad (.B(fifo_data[i]), .I(fifo_out[i]), .T(!fifo_drives), .O(fifo_pads[i]));
  end

  // The clock reaches a pad's register 3.3 ns late, and the FT232H holds its outputs for no time.
  logic [9:0] early, delayed;
  assign early = {fifo_rxf_n, fifo_txe_n, fifo_pads};
  assign {rxf_n, txe_n, fifo_in} = delayed;
  for (genvar i = 0; i < 10; i++) begin : g_delay
    DELAYG #(.DEL_MODE("USER_DEFINED"), .DEL_VALUE(127)) delay (.A(early[i]), .Z(delayed[i]));
  end

  // The SDRAM's clock leaves through a pad's register, as its other signals do, but inverted.
  logic [15:0] sdram_in, sdram_out;
  logic sdram_drives, sdram_masks;
  ODDRX1F sdram_clock (.SCLK(core_clk), .RST(1'b0), .D0(1'b0), .D1(1'b1), .Q(sdram_clk));
  assign {sdram_cke, sdram_cs_n, sdram_dqm} = {2'b10, sdram_masks, sdram_masks};
  for (genvar i = 0; i < 16; i++) begin : g_sdram_pad
    BB pad (.B(sdram_data[i]), .I(sdram_out[i]), .T(!sdram_drives), .O(sdram_in[i]));
  end

  board #(.Cores(Cores)) board (
    .clk_i(clk_25mhz), .core_clk_i(core_clk), .is_locked_i(is_locked), .reset_button_i(fire1),
    .leds_o(led), .uart_rx_i(ftdi_txd), .uart_tx_o(ftdi_rxd),
    .fifo_clk_i(fifo_clk), .fifo_rxf_ni(rxf_n), .fifo_txe_ni(txe_n),
    .fifo_data_i(fifo_in), .fifo_data_o(fifo_out), .fifo_drives_o(fifo_drives),
    .fifo_oe_no(fifo_oe_n), .fifo_rd_no(fifo_rd_n), .fifo_wr_no(fifo_wr_n),
    .fifo_siwu_no(fifo_siwu_n),
    .sdram_command_no(sdram_command_n), .sdram_bank_o(sdram_bank), .sdram_address_o(sdram_address),
    .sdram_masks_o(sdram_masks), .sdram_drives_o(sdram_drives), .sdram_data_o(sdram_out),
    .sdram_data_i(sdram_in)
  );
endmodule
