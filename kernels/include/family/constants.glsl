  // What the family's layer is told. In reverse, `count` takes in some padding that precedes the last element.
#if !SCANBENCH_DESCRIPTORS
  uvec2 marks;   // The flags or the keys.
  uvec2 beside;  // Those of the piece that was scanned before this one.
  uvec2 init;
#endif
  uint stored_count;
  uint beside_index;  // Of the mark next to this piece.
  uint row_length;
  uint row_phase;  // A row begins where index + row_phase is a multiple of row_length.
  uint first_row;  // The number of the row in which that sum is below row_length.
