#include "lab/bench_positions.h"

#include <stddef.h>

#include "base/util.h"
#include "chess/fen.h"

const char *const bench_fens[] = {
    "r1b1kb1r/2ppqppp/p1n5/1p2p3/B2Pn3/2P2N2/PP3PPP/RNBQ1RK1 w kq - 0 8",
    "r1bq1rk1/pp2bppp/2nppn2/8/P1B1P2P/2N2N2/1PPQ1PP1/R1B1K2R b KQ - 0 9",
    "r1bq1rk1/p2n1pbp/1p1p2p1/2p4n/2PP4/2N2N2/PPB2PPP/R1BQ1RK1 w - - 0 11",
    "r1b1kb1r/1p3ppp/p1n1p3/8/3PP3/5N2/q2BBPPP/1R1Q1RK1 b kq - 1 12",
    "r1bqk3/pp3p1p/2n1p1r1/2bp4/5Q2/P1N5/1PP2PPP/R1B1KB1R w KQq - 0 14",
    "r1br2k1/1ppn1ppp/1p1p1q2/2nP4/2P1pN2/1P2P1PP/P2B1PB1/R2Q1RK1 b - - 6 15",
    "3r3r/pp2kpp1/4p3/2b1P2p/1n2BP1P/2N4R/PPP1KnP1/R1B5 w - - 9 17",
    "rnbq1rk1/1p2b2p/3p2p1/3P1p2/5BnN/pPN2PPB/P2Q3P/2R1K2R b K - 4 18",
    "b1k4r/2pp3p/1b4p1/4npB1/3N4/2P5/1PB2PPP/4R1K1 b - - 6 21",
    "r2r2k1/pp3pp1/5b1B/7P/P2q2Q1/8/5PP1/1R2R1K1 w - - 2 23",
    "1r4k1/3q1p1p/pp4p1/2pP2Qn/2P1N3/5N1b/PPB2P2/4R1K1 b - - 2 24",
    "r4rk1/1p3ppp/1Bb5/4p3/p3P3/R2B4/5PPP/5RK1 w - - 0 26",
    "2r1k3/pp1q3p/1b2p3/3p1p1P/1P5r/P1PQ4/5PP1/R1B2KR1 b - - 0 27",
    "8/1p1q1pkp/1p1r4/3rp1p1/P3Q3/4P1P1/5PK1/2R2R2 w - - 7 29",
    "r7/2r1k3/4p1p1/BBb1Pp1p/p1N2P1P/PP6/2P3P1/R4Kn1 b - - 1 30",
    "r5k1/1p2b2p/3pP3/6p1/4B1p1/pP2B1P1/P2Q3P/5q1K w - - 0 32",
    "bk6/2p5/1b5p/5Np1/1P6/6R1/5PPP/1r3BK1 w - - 5 34",
    "5r2/R5p1/7k/5p1P/8/6P1/5PK1/8 b - - 3 35",
    "8/5Q2/p2q2pk/2p1N2p/2P5/4P3/P1B4K/5b2 w - - 1 37",
    "5k2/1p3p2/2b3p1/7p/1R2PB1P/1B6/3r2P1/6K1 b - - 2 38",
    "2r5/Bp5p/4p2R/Pk1p1p2/1b6/8/5PP1/R1r2K2 w - - 2 40",
    "8/1p3pk1/1p2r3/1R2p2p/P5p1/4PQP1/3r1P2/5RK1 b - - 0 41",
    "B1R5/6k1/1B1Np1p1/4Pp1p/7P/r7/6P1/4K1n1 w - - 0 43",
    "8/3Bb3/3p3k/8/PP4p1/5r1p/7P/6BK b - - 0 44",
    "5b2/2k5/2p1R3/1r4p1/8/4N3/5P1P/5K2 b - - 7 47",
    "5R2/8/6k1/5p2/5P2/4K1P1/8/4r3 w - - 18 49",
    "8/3N3Q/p6k/2p3pp/2P5/4P1K1/P7/8 b - - 0 50",
    "8/8/5kp1/2p4p/5K1P/4B3/6P1/8 w - - 0 52",
    "8/8/4p3/1k3p2/5P2/K2R2P1/4r3/4b3 b - - 4 53",
    "8/R7/5p2/P7/4p3/4Ppk1/r7/5K2 w - - 0 55",
    "8/7k/r3p2R/4PpBp/2N4P/2K2B2/6P1/8 b - - 4 56",
    "8/8/1r1B1bk1/8/2Bp4/5K2/8/8 w - - 8 58",
};

const int bench_position_count = COUNT_OF(bench_fens);

position bench_position(int index) {
    position pos;
    fen_parse(bench_fens[index], &pos, NULL);
    return pos;
}
