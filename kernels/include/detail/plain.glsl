// With segments, an Element is a pair of a Plain value and a head flag. Without them, these make it its own value.
#if !SCANBENCH_SEGMENTED && !defined(Plain)
#define Plain Element
#define plain_identity identity
Element pair_of(Plain value, bool has_head) { return value; }
#endif
