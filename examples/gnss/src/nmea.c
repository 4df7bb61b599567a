#include "nmea.h"

bool nmea_feed(nmea_parser *parser, char byte) {
  if (byte == '$') {
    parser->in_frame = true;
    parser->length = 0;
    return false;
  }
  if (!parser->in_frame) return false;
  if (byte != '\r' && byte != '\n') {
    if (parser->length == NMEA_LONGEST - 1) parser->in_frame = false;
    else parser->text[parser->length++] = byte;
    return false;
  }
  parser->in_frame = false;
  parser->text[parser->length] = '\0';
  parser->frames++;
  return true;
}
