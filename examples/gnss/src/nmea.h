#pragma once
#include <stdbool.h>

enum { NMEA_LONGEST = 80 };

typedef struct {
  char text[NMEA_LONGEST]; /* What follows the `$`, ended by a NUL once the frame is whole. */
  unsigned length;
  bool in_frame;
  unsigned frames;
} nmea_parser;

/* True when this byte completes a frame. */
bool nmea_feed(nmea_parser *parser, char byte);
