// Starts main, and ends QEMU with its status. The last line of output is the most native stack that was used.
#include "board.h"

enum { WRITE_CHARACTER = 0x03, WRITE_TEXT = 0x04, EXIT = 0x18, SUCCESS = 0x20026, FAILURE = 0x20023 };
#define UNUSED_STACK 0xdeadbeef

extern uint32_t data_start[], data_end[], data_image[], bss_end[], stack_top[];
int main(void);

static void semihost(uint32_t operation, const void *argument) {
  register uint32_t r0 __asm("r0") = operation;
  register const void *r1 __asm("r1") = argument;
  __asm volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void put(const char *text) { semihost(WRITE_TEXT, text); }

void put_bytes(const char *bytes, size_t length) {
  while (length--) semihost(WRITE_CHARACTER, bytes++);
}

void put_number(int32_t number) {
  char digits[12] = {0}, *first = digits + 11;
  uint32_t rest = number < 0 ? -(uint32_t)number : (uint32_t)number;
  do *--first = '0' + rest % 10;
  while (rest /= 10);
  if (number < 0) *--first = '-';
  put(first);
}

void abort(void) {
  for (;;) semihost(EXIT, (void *)FAILURE);
}

void reset(void) {
  volatile uint32_t *word = data_start, *stack;
  for (uint32_t *image = data_image; word < data_end;) *word++ = *image++;
  while (word < bss_end) *word++ = 0;
  __asm volatile("mov %0, sp" : "=r"(stack));
  while (word < stack) *word++ = UNUSED_STACK;
  int status = main();
  for (word = bss_end; *word == UNUSED_STACK;) word++;
  put("stack ");
  put_number((stack_top - word) * 4);
  put("\n");
  semihost(EXIT, (void *)(status ? FAILURE : SUCCESS));
}

__attribute__((section(".vectors"), used)) static const void *const vectors[] = {stack_top, reset, abort, abort};
