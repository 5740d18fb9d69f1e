// Keeps some bits of each slot's job, as they pass from the port, for the stage that needs them.
`default_nettype none

module core_job_field #(
  parameter int At = 32,  // as in wire.inc
  parameter int Bits = 16
) (
  input  logic                clk_i,
  input  core_pkg::job_word_t word_i,
  input  logic [3:0]          slot_i,
  output logic [Bits-1:0]     value_o
);
  logic unused_word;
  assign unused_word = ^word_i;

  core_slot_ram #(.Width(Bits)) values (
    .clk_i,
    .write_i        (word_i.is_field && word_i.index == 5'(At / 32 - 1)),
    .write_address_i(word_i.slot),
    .write_data_i   (word_i.data[At%32+:Bits]),
    .read_address_i (slot_i),
    .read_data_o    (value_o)
  );
endmodule
