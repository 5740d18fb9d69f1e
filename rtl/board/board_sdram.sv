// Reads and writes words of 64 bits in a 16-bit SDRAM. Each access opens a row, moves a burst of
// four and closes the row, in 8 cycles or for a write 9. The times suit clocks from 35 to 66 MHz.
// The chip's clock is this one inverted, so it takes each command in the middle of a cycle.
`default_nettype none

module board_sdram (
  input  logic        clk_i,
  input  logic        rst_ni,  // synchronous; an access that has begun is finished
  // As at the core's ports
  input  logic        valid_i,
  output logic        ready_o,
  input  logic        writes_i,
  input  logic [21:0] address_i,
  input  logic [63:0] data_i,
  output logic        answers_o,
  output logic [63:0] data_o,
  // The chip
  output logic [2:0]  sdram_command_no,  // {RAS, CAS, WE}
  output logic [1:0]  sdram_bank_o,
  output logic [12:0] sdram_address_o,
  output logic        sdram_masks_o,
  output logic        sdram_drives_o,
  output logic [15:0] sdram_data_o,
  input  logic [15:0] sdram_data_i
);
  localparam logic [2:0] SetMode = 3'b000, Refresh = 3'b001, Precharge = 3'b010, Activate = 3'b011;
  localparam logic [2:0] Write = 3'b100, Read = 3'b101, NoOperation = 3'b111;
  localparam logic [12:0] Mode = 13'h022;  // a CAS latency of 2, and bursts of four
  localparam logic [12:0] Closes = 13'h400;  // all banks; or with a column, its own afterwards

  // A chore is due every 256 cycles. From a reset the chip first rests, then has its banks closed,
  // a few refreshes and its mode set. After that, every chore is a refresh.
  localparam logic [6:0] RestChores = 7'd64, ModeChore = RestChores + 7'd9;
  logic [7:0] timer_q = '0;
  logic [6:0] chores_q = '0;
  logic [2:0] chore;
  logic is_due_q = 1'b0, is_set_up_q = 1'b0;
  assign chore = chores_q < RestChores ? NoOperation : chores_q == RestChores ? Precharge :
                 chores_q == ModeChore ? SetMode : Refresh;

  // One bit for each cycle since a command began.
  logic [7:0] steps_q = '0;
  logic [2:0] first_q;
  logic [21:0] address_q;
  logic [63:0] data_q;
  logic writes_q, is_free_q = 1'b1, starts, starts_chore, moves_data;
  assign ready_o = is_free_q && is_set_up_q && !is_due_q;
  assign starts_chore = is_free_q && is_due_q && rst_ni;
  assign starts = starts_chore || (valid_i && ready_o);
  assign moves_data = steps_q[2] && first_q == Activate;

  always_ff @(posedge clk_i) begin
    timer_q <= timer_q + 8'd1;
    is_due_q <= timer_q == '1 || (is_due_q && !starts_chore);
    if (starts_chore && !is_set_up_q) begin
      chores_q <= chores_q + 7'd1;
      is_set_up_q <= chores_q == ModeChore;
    end
    if (!rst_ni) {timer_q, chores_q, is_due_q, is_set_up_q} <= '0;

    steps_q <= starts ? 8'd1 : steps_q << 1;
    is_free_q <= !starts && (is_free_q || (writes_q ? steps_q[7] : steps_q[6]));
    if (is_free_q) begin
      first_q <= is_due_q ? chore : Activate;
      {writes_q, address_q, data_q} <= {writes_i && !is_due_q, address_i, data_i};
    end else if (steps_q[1:0] == '0) begin
      data_q <= data_q >> 16;
    end
  end

  // The flow puts these in the pads. Nothing but its pin may read an output's.
  (* keep, in_pad *) logic [2:0] command_nq = NoOperation;
  (* keep, in_pad *) logic [1:0] bank_q;
  (* keep, in_pad *) logic [12:0] row_or_column_q;
  (* keep, in_pad *) logic [15:0] out_q, in_q;
  assign {sdram_command_no, sdram_bank_o, sdram_address_o, sdram_data_o} =
      {command_nq, bank_q, row_or_column_q, out_q};

  logic [7:0] reading_q = '0;
  logic [15:0] heard_q;
  assign answers_o = reading_q[7];
  always_ff @(posedge clk_i) begin
    command_nq <= steps_q[0] ? first_q : !moves_data ? NoOperation : writes_q ? Write : Read;
    bank_q <= first_q == Activate ? address_q[21:20] : '0;
    row_or_column_q <= first_q == SetMode ? Mode : first_q != Activate ? Closes :
                       steps_q[0] ? address_q[19:7] : Closes | {4'b0, address_q[6:0], 2'b0};
    out_q <= data_q[15:0];
    // These two are not in the pads, and have a cycle to spare at each end.
    sdram_drives_o <= writes_q && steps_q[6:1] != '0;
    sdram_masks_o <= !is_set_up_q;

    reading_q <= {reading_q[6:0], moves_data && !writes_q};
    heard_q <= in_q;
    data_o <= {heard_q, data_o[63:16]};
  end

  // With the pads' delays, the chip's data is steady around the next falling edge of this clock.
  always_ff @(negedge clk_i) in_q <= sdram_data_i;
endmodule
