// One of the weight tables that the host loads. The entry appears the cycle after look_i.
`default_nettype none

module core_table #(
  parameter int Select = 0
) (
  input  logic              clk_i,
  input  core_pkg::weight_t weight_i,
  input  logic              look_i,
  input  logic [8:0]        address_i,
  output logic [35:0]       entry_o
);
  core_ram #(.Width(36)) entries (
    .clk_i,
    .write_i        (weight_i.valid && weight_i.select == 6'(Select)),
    .write_address_i(weight_i.address),
    .write_data_i   (weight_i.data),
    .read_i         (look_i),
    .read_address_i (address_i),
    .read_data_o    (entry_o)
  );
endmodule
