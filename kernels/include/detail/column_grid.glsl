// Which elements make a tile of a scan down columns. plan/column_grid does the host's share of this arithmetic.
//
// All the entries of the batch together are one tall matrix, with a head every pass.row_length rows. A stream is a run of
// whole entries, and so needs nothing from any other. It is cut into bands of rows, and a wide one into strips of columns
// too. A tile is one band of one strip, and a chain is all the tiles of one strip. Tiles are numbered across the chains
// first. So where there are hundreds of chains, the tile above each is done before it is needed.
//
// Writing part of a 32-byte sector is slow, and the rows of most widths begin inside one. So a strip writes each sector
// whose last element is in its columns, and for that it also scans a halo: the columns just before its own. Before the
// first column lie the last ones of the row above. Likewise, a stream's rows are counted from the start of a sector.
#if STRIP < 32 || WORKGROUP_SIZE < 32 || (STRIP | WORKGROUP_SIZE) % 16 != 0
#error STRIP and WORKGROUP_SIZE must be multiples of 16 from 32 up
#elif SCANBENCH_OUTPUT_BYTES > 16 || ROWS < 1 || ROWS > 32
#error a tile of columns takes 1 to 32 ROWS and elements of up to 16 bytes
#endif

const bool WALKS = SCANBENCH_WALKS != 0;  // One workgroup takes a whole chain, and so counts as its only tile.
const uint STRIP_COLUMNS = WALKS ? WORKGROUP_SIZE : min(STRIP, WORKGROUP_SIZE);
const uint SECTOR_ITEMS = 2 * VECTOR_ITEMS;
const uint SPAN_VECTORS = SCANBENCH_SPAN_VECTORS;
const uint SPAN = SPAN_VECTORS * VECTOR_ITEMS;

// A chunk is the part of a span that is in shared memory at once. Longer ones save barriers, but take more registers.
const uint CHUNK_VECTORS = !WALKS && SPAN_VECTORS % 4 == 0 && VECTOR_ITEMS <= 4 && WORKGROUP_SIZE <= 256 ? 4 : 2;
const uint CHUNK_ITEMS = CHUNK_VECTORS * VECTOR_ITEMS;
const int CHUNKS = int(SPAN_VECTORS / CHUNK_VECTORS);

// The host reads these from the SPIR-V to plan the pass. Setting them changes nothing.
layout(constant_id = 2001) const uint declared_strip = STRIP_COLUMNS;
layout(constant_id = 2002) const uint declared_span = SPAN;
layout(constant_id = 2003) const uint declared_walks = uint(WALKS);

// Below, mix, all and any stand for ?:, && and ||. Those become branches, and NVIDIA's compiler then repeats their work.

// Exact while the dividend is below 2^16, and several times cheaper than an integer division.
uint small_quotient(uint dividend, uint divisor) { return uint((float(dividend) + 0.5) / float(divisor)); }

// A team is the invocations that hold the spans of the same rows, one for each column.
bool has_strips() { return WALKS || pass.columns > STRIP_COLUMNS; }
uint team_size() { return WALKS ? STRIP_COLUMNS : min(pass.columns, STRIP_COLUMNS); }
uint teams() { return WALKS ? 1 : small_quotient(WORKGROUP_SIZE, team_size()); }
uint my_team() { return WALKS ? 0 : small_quotient(invocation(), team_size()); }
uint band_rows() { return teams() * SPAN; }

// The columns of a strip's own. A halo takes some of its room, and so does the rest of the vector in which that begins.
const uint SKEWED_WIDTH = STRIP_COLUMNS - (SECTOR_ITEMS - 1) - (VECTOR_ITEMS - 1);
bool is_skewed() { return all(bvec2(has_strips(), pass.columns % SECTOR_ITEMS != 0)); }
uint halo() { return is_skewed() ? SECTOR_ITEMS - 1 : 0; }
uint strip_width() { return is_skewed() ? SKEWED_WIDTH : STRIP_COLUMNS; }
uint strips() { return mix((pass.columns - 1) / STRIP_COLUMNS, (pass.columns - 1) / SKEWED_WIDTH, is_skewed()) + 1; }
uint chains() { return pass.tiles / pass.bands; }

// The columns for which a tile has a status. They come in sixteens, so that no two tiles share a cache line.
uint status_columns() { return (team_size() + 15) / 16 * 16; }

// An index counts in the order of the scan. In reverse the indices begin with padding, so that sectors stay aligned.
uint padding() { return SCANBENCH_REVERSE != 0 ? -pass.stored_count % SECTOR_ITEMS : 0; }

struct Band {
  uint number, stream;
  uint begin, end;    // The indices of its stream.
  uint first_column;  // Of its strip.
  uint width;         // Of its strip.
};

Band band_of(uint tile) {
  Band band;
  band.number = WALKS ? 0 : tile / chains();
  uint chain = tile - band.number * chains(), items = pass.stream_entries * pass.row_length * pass.columns;
  band.stream = chain / strips();
  band.begin = padding() + band.stream * items;
  band.end = min(band.begin + items, padding() + pass.stored_count);
  band.first_column = (chain - band.stream * strips()) * strip_width();
  band.width = min(strip_width(), pass.columns - band.first_column);
  return band;
}

// The first vector of the band's first row.
uint first_vector(Band band) { return band.begin / SECTOR_ITEMS * 2 + band.number * teams() * SPAN_VECTORS * pass.columns; }

// From there to the vector in which the strip's halo begins, which may lie before it.
uint strip_start(Band band) { return (band.first_column - halo() + SECTOR_ITEMS) / VECTOR_ITEMS - 2; }

// A brick is VECTOR_ITEMS rows of a strip, which make one vector for each invocation of a team. In shared memory its rows
// are skewed as they are in the array, so that vectors are aligned in both. Gaps keep small teams in different banks.
const uint BANK_SLOTS = SCANBENCH_OUTPUT_BYTES == 2 ? 16 : 8;
uint cell_pitch() { return team_size() + mix(0u, pass.columns % VECTOR_ITEMS, has_strips()); }
uint first_slot(uint team) { return team * cell_pitch() + team * min(cell_pitch() & -cell_pitch(), BANK_SLOTS) / BANK_SLOTS; }
uint first_cell(Band band) { return (band.first_column - halo()) % VECTOR_ITEMS; }

// An invocation's span.
struct SpanPlace {
  uint team, column;  // In the tile. The halo's columns come first.
  bool is_held;       // Otherwise the invocation is left over, and has the place of another.
  uint cell;
  uint rows_since_head;
};

// Where the span begins in its stream. The row is negative if the column's first elements precede the stream.
ivec2 row_and_column(Band band, SpanPlace place) {
  int column = int(band.first_column + place.column - halo() - band.begin % SECTOR_ITEMS);
  int above = mix(0, int(small_quotient(max(-column - 1, 0), pass.columns)) + 1, column < 0);
  return ivec2(int(band.number * band_rows() + place.team * SPAN) - above, column + above * int(pass.columns));
}

SpanPlace span_place(Band band) {
  uint team = my_team(), column = invocation() - team * team_size();
  SpanPlace place;
  place.team = min(team, teams() - 1);
  place.column = min(column, halo() + band.width - 1);
  place.is_held = place.team == team && place.column == column;
  place.cell = first_slot(place.team) * VECTOR_ITEMS + first_cell(band) + place.column;
  int row = row_and_column(band, place).x;
  place.rows_since_head = (row + pass.row_length * mix(1u, SECTOR_ITEMS, pass.row_length < SECTOR_ITEMS)) % pass.row_length;
  return place;
}

uint rows_to_head(SpanPlace place) { return mix(pass.row_length - place.rows_since_head, 0u, place.rows_since_head == 0); }

uint index_in_span(Band band, SpanPlace place, uint item) {
  uvec2 start = uvec2(row_and_column(band, place));
  return band.begin + (start.x + item) * pass.columns + start.y;
}

// The entry of the stream in which the span begins. Those before the stream wrap around.
uint entry_of(Band band, SpanPlace place) {
  return uint((row_and_column(band, place).x - int(place.rows_since_head)) / int(pass.row_length));
}
