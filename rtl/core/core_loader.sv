// Stages 3 to 5 of a slot that is loading its job: each turn takes one key or one piece.
`default_nettype none

module core_loader (
  input  logic                clk_i,
  input  core_pkg::job_word_t word_i,
  input  core_pkg::turn_t     turn3_i,
  output core_pkg::load_t     load6_o,
  // A key of the history; the newest has age 0
  output logic                key_valid5_o,
  output logic [4:0]          key_age5_o,
  output logic [31:0]         key5_o
);
  localparam int PieceBits = wire_pkg::WIRE_PIECE_BITS;
  localparam int RootAt = wire_pkg::WIRE_DEPTH_AT;
  localparam int RootBits = wire_pkg::WIRE_HINT_TYPE_AT + wire_pkg::WIRE_HINT_TYPE_BITS - RootAt;

  `define ROOT_FIELD(name) root[wire_pkg::WIRE_``name``_AT-RootAt+:wire_pkg::WIRE_``name``_BITS]

  logic loading, is_key, unused_turn;
  logic [7:0] stored, next;
  logic [4:0] keys, last_word, word;
  logic [1:0] piece;
  logic is_first;
  assign unused_turn = ^turn3_i;
  assign loading = turn3_i.phase == core_pkg::Loading;
  assign {is_first, word, piece} = turn3_i.starts ? 8'h80 : stored;
  // The last word is taken for pieces whatever the frame says, so that every job starts.
  assign is_key = word < keys && word != last_word;
  assign next = is_key || piece == 2'd2 ? {is_first && is_key, word + 5'd1, 2'd0}
                                        : {1'b0, word, piece + 2'd1};

  core_slot_ram #(.Width(8)) places (
    .clk_i, .write_i(loading), .write_address_i(turn3_i.slot), .write_data_i(next),
    .read_address_i(turn3_i.slot), .read_data_o(stored)
  );
  core_slot_ram #(.Width(5)) last_words (
    .clk_i, .write_i(word_i.is_payload), .write_address_i(word_i.slot), .write_data_i(word_i.index),
    .read_address_i(turn3_i.holder), .read_data_o(last_word)
  );
  core_job_field #(.At(wire_pkg::WIRE_KEYS_AT), .Bits(wire_pkg::WIRE_KEYS_BITS)) key_counts (
    .clk_i, .word_i, .slot_i(turn3_i.holder), .value_o(keys)
  );

  logic [31:0] payload;
  core_ram payloads (
    .clk_i,
    .write_i        (word_i.is_payload),
    .write_address_i({word_i.slot, word_i.index}),
    .write_data_i   (word_i.data),
    .read_i         (loading),
    .read_address_i ({turn3_i.holder, word}),
    .read_data_o    (payload)
  );

  logic is_key_q4, is_piece_q4, is_piece_q5, is_first_q4, is_first_q5, is_last_q4, is_last_q5;
  logic [4:0] word_q4, keys_q4, keys_q5;
  logic [3:0] holder_q4, holder_q5;
  logic [1:0] piece_q4, piece_q5;
  always_ff @(posedge clk_i) begin
    is_key_q4 <= loading && is_key;
    is_piece_q4 <= loading && !is_key;
    is_last_q4 <= word == last_word && piece == 2'd2;
    {is_first_q4, word_q4, piece_q4, keys_q4, holder_q4} <=
        {is_first, word, piece, keys, turn3_i.holder};
    {key_valid5_o, key_age5_o, key5_o} <= {is_key_q4, word_q4, payload};
    {is_piece_q5, is_first_q5, is_last_q5} <= {is_piece_q4, is_first_q4, is_last_q4};
    {piece_q5, keys_q5, holder_q5} <= {piece_q4, keys_q4, holder_q4};
  end

  logic [RootBits-1:0] root;
  logic [PieceBits-1:0] entry;
  core_job_field #(.At(RootAt), .Bits(RootBits)) roots (
    .clk_i, .word_i, .slot_i(holder_q5), .value_o(root)
  );
  assign entry = piece_q5 == 2'd0 ? key5_o[0+:PieceBits] :
                 piece_q5 == 2'd1 ? key5_o[PieceBits+:PieceBits] : key5_o[2*PieceBits+:PieceBits];

  always_ff @(posedge clk_i) begin
    load6_o.valid <= is_piece_q5;
    load6_o.is_first <= is_first_q5;
    load6_o.is_last <= is_last_q5;
    load6_o.placed <= entry[9:7];
    load6_o.square <= entry[5:0];
    load6_o.origin.black <= !entry[6];
    load6_o.origin.castling <= `ROOT_FIELD(CASTLING);
    load6_o.origin.passant <= `ROOT_FIELD(EN_PASSANT);
    load6_o.origin.passant_file <= `ROOT_FIELD(EN_PASSANT_FILE);
    load6_o.origin.rule50 <= `ROOT_FIELD(RULE50);
    load6_o.origin.past <= keys_q5;
    load6_o.origin.depth <= {1'b0, `ROOT_FIELD(DEPTH)};
    load6_o.origin.expects_cut <= `ROOT_FIELD(HINT_TYPE) != core_pkg::NoType;
    load6_o.hint <= {`ROOT_FIELD(HINT_TYPE), `ROOT_FIELD(HINT_TO)};
  end

  `undef ROOT_FIELD
endmodule
