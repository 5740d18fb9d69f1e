// A block RAM with one port to write and one to read. Data appears the cycle after its address,
// and holds until the next read. No word may be read in the cycle that writes it.
`default_nettype none

module core_ram #(
  parameter int Width = 32,
  parameter int AddressBits = 9
) (
  input  logic                   clk_i,
  input  logic                   write_i,
  input  logic [AddressBits-1:0] write_address_i,
  input  logic [Width-1:0]       write_data_i,
  input  logic                   read_i,
  input  logic [AddressBits-1:0] read_address_i,
  output logic [Width-1:0]       read_data_o
);
  (* no_rw_check, ram_style = "block" *)
  logic [Width-1:0] words[2**AddressBits];

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= words[read_address_i];
    if (write_i) words[write_address_i] <= write_data_i;
  end
endmodule
