/* What both of QEMU's boards have: the Cortex-M3 of mps2-an385, and the Cortex-M0 of microbit. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM : ORIGIN = 0x20000000, LENGTH = 16K
}
