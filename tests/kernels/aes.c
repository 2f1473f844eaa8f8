#include "aes/grid.h"
#include "probe/probe.h"

static aes_engine engine;

/* The buffer holds a key, and gets the widest strip that starts at `first_row`. */
static int make_rows(uint8_t *buffer, size_t first_row) {
  aes_grid grid;
  aes_grid_start_vartime(&grid, &engine, buffer, AES_GRID_MAX_WIDTH);
  aes_grid_rows_vartime(&grid, (uint16_t *)buffer, AES_GRID_MAX_WIDTH, first_row);
  return 0;
}

PROBE(rows) {
  aes_engine_setup(&engine);
  return make_rows(buffer, argument);
}

PROBE(rows_without_vaes) {
  aes_engine_setup(&engine);
  engine.has_vaes = false;
  return make_rows(buffer, argument);
}
