// A test bench with nothing but the core, to start another design from: see docs/reuse.md.
// Run it in a folder that `zaffre vectors` has written.
`default_nettype none

module core_bench;
  localparam int Slots = 16;
  localparam int ResultWords = wire_pkg::WIRE_RESULT_WORDS;
  localparam int CyclesMax = 10_000_000;

  logic clk = 1'b0, rst_n = 1'b0;
  logic in_valid = 1'b0, in_ready, out_valid;
  logic [31:0] in_data = '0, out_data;
  always #5 clk <= !clk;

  logic [87:0] unused_memory;
  core core (
    .clk_i      (clk),
    .rst_ni     (rst_n),
    .in_valid_i (in_valid),
    .in_ready_o (in_ready),
    .in_data_i  (in_data),
    .out_valid_o(out_valid),
    .out_ready_i(1'b1),
    .out_data_o (out_data),
    .memory_valid_o(unused_memory[0]), .memory_ready_i(1'b0), .memory_writes_o(unused_memory[1]),
    .memory_address_o(unused_memory[23:2]), .memory_data_o(unused_memory[87:24]),
    .memory_answers_i(1'b0), .memory_data_i(64'b0)
  );

  // Inputs change on the falling edge, so that the core's rising edge finds them settled.
  task automatic send(input string name);
    logic [31:0] word;
    int file;
    file = $fopen(name, "r");
    if (file == 0) $fatal(1, "cannot read %s", name);
    while ($fscanf(file, "%h", word) == 1) begin
      in_valid = 1'b1;
      in_data = word;
      while (!in_ready) @(negedge clk);
      @(negedge clk);
    end
    in_valid = 1'b0;
    $fclose(file);
  endtask

  logic [31:0] expected[Slots*ResultWords];
  initial begin
    $readmemh("results.hex", expected);
    @(posedge clk);
    @(negedge clk);
    rst_n = 1'b1;
    send("weights.hex");
    send("jobs.hex");
  end

  // Results come in any order. The first word of each names its slot.
  int received = 0, cycles = 0;
  logic [3:0] slot_q, slot;
  assign slot = received % ResultWords == 0 ? out_data[wire_pkg::WIRE_TAG_AT+:4] : slot_q;
  always @(posedge clk) begin
    cycles <= cycles + 1;
    if (cycles == CyclesMax) $fatal(1, "only %0d results came", received / ResultWords);
    if (rst_n && out_valid) begin
      if (out_data !== expected[slot*ResultWords+received%ResultWords])
        $fatal(1, "word %0d of slot %0d is wrong: %h", received % ResultWords, slot, out_data);
      slot_q <= slot;
      received <= received + 1;
    end
    if (received == Slots * ResultWords) begin
      $display("All %0d results are right, after %0d cycles.", Slots, cycles);
      $finish;
    end
  end
endmodule
