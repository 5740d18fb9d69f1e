/* The processor starts here, at address 0. */
    .section .start, "ax"
    .global start
start:
    la sp, stack_top
    j main
