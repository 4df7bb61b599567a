#include "board.h"
#include "nmea.h"

enum { END_OF_TRANSMISSION = 0x04 };

static nmea_parser parser;

static void print(const char *text) {
  while (*text) serial_write(*text++);
}

static void print_number(unsigned number) {
  if (number >= 10) print_number(number / 10);
  serial_write((char)('0' + number % 10));
}

static void print_fix(const char *frame) {
  print("FIX ");
  for (unsigned field = 0; *frame; frame++) {
    if (*frame == ',' && ++field == 6) break;
    if (field > 2 || (field == 2 && *frame != ',')) serial_write(*frame);
  }
  print("\n");
}

int main(void) {
  for (char byte; (byte = serial_read()) != END_OF_TRANSMISSION;) {
    const char *frame = parser.text;
    if (nmea_feed(&parser, byte) && parser.length > 5 && frame[2] == 'G' && frame[3] == 'G' && frame[4] == 'A')
      print_fix(frame);
  }
  print("STATS FRAMES=");
  print_number(parser.frames);
  print("\n");
  return 0;
}
