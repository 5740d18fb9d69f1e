// The incremental sums: piece-square weights, phase and key. A piece looked up in one cycle is
// the difference between totals_i and totals_o in the next.
`default_nettype none

module core_totals (
  input  logic                 clk_i,
  input  core_pkg::weight_t    weight_i,
  input  core_pkg::placement_t lookup_i,
  input  logic                 lift_i,
  input  core_pkg::totals_t    totals_i,
  output core_pkg::totals_t    totals_o,
  // The whole position's key, from totals_i and these
  input  logic                 side_i,
  input  logic [3:0]           castling_i,
  input  core_pkg::passant_t   passant_i,
  output logic [31:0]          key_o
);
  localparam int PieceKeys = 768;
  localparam int CastlingKeysAt = PieceKeys;
  localparam int PassantKeysAt = CastlingKeysAt + 4;
  localparam int SideKeyAt = PassantKeysAt + 8;

  // The low half of a key of host/chess/zobrist.h: SplitMix64's output number `index`.
  function automatic logic [31:0] zobrist(input logic [31:0] index);
    logic [63:0] bits;
    bits = 64'h5A61_6666_7265_0001 + ({32'b0, index} + 64'd1) * 64'h9E37_79B9_7F4A_7C15;
    bits = (bits ^ (bits >> 30)) * 64'hBF58_476D_1CE4_E5B9;
    bits = (bits ^ (bits >> 27)) * 64'h94D0_49BB_1331_11EB;
    zobrist = bits[31:0] ^ bits[62:31];
  endfunction

  logic [31:0] piece_keys[PieceKeys];
  initial for (int i = 0; i < PieceKeys; i++) piece_keys[i] = zobrist(i);

  logic [31:0] weight, piece_key_q;
  logic valid_q, lift_q, subtract_q;
  logic [2:0] phase_q;

  core_ram weights (
    .clk_i,
    .write_i        (weight_i.valid && weight_i.select == 2'd0),
    .write_address_i(weight_i.address),
    .write_data_i   (weight_i.data),
    .read_i         (lookup_i.valid),
    .read_address_i ({lookup_i.piece[3:1], lookup_i.square ^ {{3{lookup_i.piece[0]}}, 3'b000}}),
    .read_data_o    (weight)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= lookup_i.valid;
    if (lookup_i.valid) begin
      piece_key_q <= piece_keys[{lookup_i.piece, lookup_i.square}];
      lift_q <= lift_i;
      subtract_q <= lift_i != lookup_i.piece[0];
      case (lookup_i.piece[3:1])
        core_pkg::Knight, core_pkg::Bishop: phase_q <= 3'd1;
        core_pkg::Rook: phase_q <= 3'd3;
        core_pkg::Queen: phase_q <= 3'd6;
        default: phase_q <= 3'd0;
      endcase
    end
  end

  function automatic logic [19:0] plus_or_minus(input logic [19:0] total, input logic [15:0] term,
                                                input logic subtract);
    plus_or_minus = total + ({{4{term[15]}}, term} ^ {20{subtract}}) + {19'b0, subtract};
  endfunction

  always_comb begin
    totals_o = totals_i;
    if (valid_q) begin
      totals_o.mg = plus_or_minus(totals_i.mg, weight[15:0], subtract_q);
      totals_o.eg = plus_or_minus(totals_i.eg, weight[31:16], subtract_q);
      totals_o.phase = totals_i.phase + (lift_q ? -{6'b0, phase_q} : {6'b0, phase_q});
      totals_o.key = totals_i.key ^ piece_key_q;
    end
  end

  localparam logic [31:0] SideKey = zobrist(SideKeyAt);
  localparam logic [127:0] CastlingKeys = {
    zobrist(CastlingKeysAt + 3), zobrist(CastlingKeysAt + 2),
    zobrist(CastlingKeysAt + 1), zobrist(CastlingKeysAt)
  };
  localparam logic [255:0] PassantKeys = {
    zobrist(PassantKeysAt + 7), zobrist(PassantKeysAt + 6), zobrist(PassantKeysAt + 5),
    zobrist(PassantKeysAt + 4), zobrist(PassantKeysAt + 3), zobrist(PassantKeysAt + 2),
    zobrist(PassantKeysAt + 1), zobrist(PassantKeysAt)
  };

  always_comb begin
    key_o = totals_i.key ^ (side_i ? SideKey : '0);
    for (int i = 0; i < 4; i++) if (castling_i[i]) key_o ^= CastlingKeys[32*i+:32];
    if (passant_i.west || passant_i.east) key_o ^= PassantKeys[{passant_i.file, 5'b0}+:32];
  end
endmodule
