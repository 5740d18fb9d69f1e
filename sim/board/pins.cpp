// Compiled once for each Verilated board; see harness.cpp for the macros.
#include "pins.h"

#include SIM_MODEL_HEADER

// Every model calls the same two, which the linker takes from one.
extern "C" {
inline core_socket *next_socket;

__attribute__((weak)) void *board_core_attach() {
    return next_socket++;
}

__attribute__((weak)) long long board_core_step(void *attached, uint8_t rst_n, uint8_t in_valid,
                                                int in_data, uint8_t out_ready,
                                                uint8_t memory_ready, uint8_t memory_answers,
                                                long long read_data, long long *written_data) {
    auto *socket = static_cast<core_socket *>(attached);
    sim_pins &pins = socket->pins;
    pins.rst_n = rst_n;
    pins.in_valid = in_valid;
    pins.in_data = static_cast<uint32_t>(in_data);
    pins.out_ready = out_ready;
    pins.memory_ready = memory_ready;
    pins.memory_answers = memory_answers;
    pins.read_data = static_cast<uint64_t>(read_data);
    core_socket_step(socket);
    *written_data = static_cast<long long>(pins.written_data);
    long long request = (pins.memory_valid * 2LL + pins.memory_writes) << 22 | pins.memory_address;
    return (request * 4 + pins.in_ready * 2LL + pins.out_valid) << 32 | pins.out_data;
}
}

namespace {

// A board lives as long as the emulator.
void *create(core_socket *sockets) {
    auto *context = new VerilatedContext;
    context->threads(1);
    context->randReset(2);
    context->randSeed(1);
    auto *model = new SIM_MODEL(context);
    next_socket = sockets;
    model->clk_i = model->core_clk_i = model->fifo_clk_i = 0;
    model->is_locked_i = 1;
    model->eval();
    return model;
}

void evaluate(void *rtl, board_pins *pins) {
    SIM_MODEL &model = *static_cast<SIM_MODEL *>(rtl);
    model.clk_i = pins->clk;
    model.core_clk_i = pins->core_clk;
    model.fifo_clk_i = pins->fifo_clk;
    model.reset_button_i = pins->reset_button;
    model.uart_rx_i = pins->uart_rx;
    model.fifo_rxf_ni = pins->fifo_rxf_n;
    model.fifo_txe_ni = pins->fifo_txe_n;
    model.fifo_data_i = pins->fifo_data_in;
    model.sdram_data_i = pins->sdram_data_in;
    model.eval();
    pins->uart_tx = model.uart_tx_o;
    pins->fifo_drives = model.fifo_drives_o;
    pins->fifo_oe_n = model.fifo_oe_no;
    pins->fifo_rd_n = model.fifo_rd_no;
    pins->fifo_wr_n = model.fifo_wr_no;
    pins->fifo_siwu_n = model.fifo_siwu_no;
    pins->fifo_data_out = model.fifo_data_o;
    pins->sdram = {model.sdram_command_no,   model.sdram_bank_o,        model.sdram_address_o,
                   model.sdram_masks_o != 0, model.sdram_drives_o != 0, model.sdram_data_o};
}

} // namespace

const board_model SIM_HARNESS = {create, evaluate};
