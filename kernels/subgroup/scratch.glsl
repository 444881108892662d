// The algorithm's scratch, in shared memory.
#if LEVELS > 1
shared Element scratch[SCRATCH_SLOTS];

Element scratch_get(uint slot) { return scratch[slot]; }
void scratch_set(uint slot, Element value) { scratch[slot] = value; }
#endif
