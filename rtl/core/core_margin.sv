// Some bits of the table of margins that the host loads, for each depth. It is read within the
// cycle.
`default_nettype none

module core_margin #(
  parameter int Row = 0,  // a WIRE_MARGIN_ROW
  parameter int At = 0,
  parameter int Bits = 36
) (
  input  logic              clk_i,
  input  core_pkg::weight_t weight_i,
  input  logic [4:0]        depth_i,
  output logic [Bits-1:0]   value_o
);
  logic unused;
  assign unused = ^weight_i;

  core_slot_ram #(.Width(Bits), .AddressBits(5)) values (
    .clk_i,
    .write_i        (weight_i.valid && weight_i.select == 6'(wire_pkg::WIRE_TABLE_MARGINS) &&
                     weight_i.address[8:5] == 4'(Row)),
    .write_address_i(weight_i.address[4:0]),
    .write_data_i   (weight_i.data[At+:Bits]),
    .read_address_i (depth_i),
    .read_data_o    (value_o)
  );
endmodule
