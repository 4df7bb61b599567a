#include "board.h"
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define UART_DATA REGISTER(0x4000C000)
#define UART_FLAGS REGISTER(0x4000C018)
#define RESET_CONTROL REGISTER(0xE000ED0C)

enum { RECEIVE_EMPTY = 1 << 4, TRANSMIT_FULL = 1 << 5, RESET_REQUEST = 0x05FA0004 };

extern volatile char stack_top[], data_start[], data_end[], data_image[], bss_start[], bss_end[];
int main(void);

char serial_read(void) {
  while (UART_FLAGS & RECEIVE_EMPTY) {}
  return (char)UART_DATA;
}

void serial_write(char byte) {
  while (UART_FLAGS & TRANSMIT_FULL) {}
  UART_DATA = (uint8_t)byte;
}

_Noreturn void board_reset(void) {
  RESET_CONTROL = RESET_REQUEST;
  for (;;) {}
}

static void start(void) {
  for (int at = 0; at < data_end - data_start; at++) data_start[at] = data_image[at];
  for (volatile char *byte = bss_start; byte < bss_end; byte++) *byte = 0;
  main();
  board_reset();
}

__attribute__((section(".vectors"), used)) static const struct {
  volatile char *stack;
  void (*reset)(void);
} vectors = {stack_top, start};
