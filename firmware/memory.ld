/* The sizes and addresses are those of registers.inc. */
ENTRY(start)
registers = 65536;
stack_top = 8192;

SECTIONS {
    .text 0 : { *(.start) *(.text*) *(.rodata*) *(.srodata*) }
    .data : { *(.data* .sdata* .bss* .sbss*) }
    /DISCARD/ : { *(.comment) *(.riscv.attributes) *(.eh_frame) }
}
ASSERT(SIZEOF(.data) == 0, "a reset would not restore variables outside the stack")
ASSERT(SIZEOF(.text) + 2048 <= stack_top, "no room is left for the stack")
