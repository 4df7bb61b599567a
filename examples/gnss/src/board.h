#pragma once

char serial_read(void);
void serial_write(char byte);
_Noreturn void board_reset(void);
