// Remembers the keys of the game's history and of the path below the root, and looks for the
// present one among them. Only every other position, from four plies back, can be the same.
// Each lane has its own copy of the keys, so a cycle covers 2 * Lanes plies.
//
// key_i must be right from the cycle after start_i. found_o is final once busy_o is low.
`default_nettype none

module core_repetition #(
  parameter int Lanes = 4
) (
  input  logic        clk_i,
  // The history, oldest first
  input  logic        clear_i,
  input  logic        history_valid_i,
  input  logic [31:0] history_key_i,
  output logic [6:0]  history_length_o,
  // The present position
  input  logic        start_i,
  input  logic [5:0]  ply_i,
  input  logic [6:0]  past_i,  // how many plies to look back
  input  logic [31:0] key_i,
  output logic        busy_o,
  output logic        found_o
);
  logic [7:0] here, distance_d, distance_q;
  logic [Lanes-1:0] hits;

  assign here = {1'b0, history_length_o} + {2'b00, ply_i};
  assign distance_d = start_i ? 8'd4 : distance_q + 8'(2 * Lanes);

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic [31:0] key;
    core_ram #(.AddressBits(8)) keys (
      .clk_i,
      .write_i        (history_valid_i || busy_o),
      .write_address_i(here),
      .write_data_i   (history_valid_i ? history_key_i : key_i),
      .read_i         (start_i || busy_o),
      .read_address_i (here - distance_d - 8'(2 * lane)),
      .read_data_o    (key)
    );
    assign hits[lane] = distance_q + 8'(2 * lane) <= {1'b0, past_i} && key == key_i;
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      history_length_o <= '0;
      busy_o <= 1'b0;
    end else if (history_valid_i) begin
      history_length_o <= history_length_o + 7'd1;
    end else if (start_i || busy_o) begin
      distance_q <= distance_d;
      busy_o <= start_i || distance_d <= {1'b0, past_i};
      found_o <= !start_i && (found_o || hits != '0);
    end
  end
endmodule
