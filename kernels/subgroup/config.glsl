// The levels of the scan, from the workgroup size and the scan width. Formulas from Nabla's workgroup2.
// WIDTH is the number of lanes in one subgroup scan. For it and for WORKGROUP_SIZE, 0 means one whole subgroup.
#if WORKGROUP_SIZE == 0
#undef WORKGROUP_SIZE
#define WORKGROUP_SIZE SUBGROUP_SIZE
#endif
#if WIDTH == 0
#define SHUFFLE_WIDTH SUBGROUP_SIZE
#else
#define SHUFFLE_WIDTH WIDTH
#endif

#if SHUFFLE_WIDTH < 4 || SHUFFLE_WIDTH > SUBGROUP_SIZE || (SHUFFLE_WIDTH & (SHUFFLE_WIDTH - 1)) != 0
#error WIDTH must be a power of two from 4 to the subgroup size
#elif WORKGROUP_SIZE < SUBGROUP_SIZE || (WORKGROUP_SIZE & (WORKGROUP_SIZE - 1)) != 0
#error WORKGROUP_SIZE must be a power of two and at least the subgroup size
#elif ITEMS < 1 || ITEMS > 4
#error ITEMS must be 1 to 4
#elif NATIVE && (!(OP_ADD || OP_MUL || OP_MIN || OP_MAX || OP_AND || OP_OR || OP_XOR) || ELEMENT_BYTES > 16 || SHUFFLE_WIDTH != SUBGROUP_SIZE)
#error subgroup arithmetic does not serve this type or operator or width so NATIVE must be 0
#elif NATIVE && (TYPE_U64 || TYPE_I64) && !HAS_SUBGROUP_INT64
#error the device has no subgroup arithmetic on 64-bit integers so NATIVE must be 0
#endif

// REACH is how many invocations the levels span when each lane above level 0 takes one item.
#if WORKGROUP_SIZE == SHUFFLE_WIDTH
#define LEVELS 1
#define REACH SHUFFLE_WIDTH
#elif WORKGROUP_SIZE <= 4 * SHUFFLE_WIDTH * SHUFFLE_WIDTH
#define LEVELS 2
#define REACH (SHUFFLE_WIDTH * SHUFFLE_WIDTH)
#else
#define LEVELS 3
#define REACH (SHUFFLE_WIDTH * SHUFFLE_WIDTH * SHUFFLE_WIDTH)
#endif

// A smaller workgroup loops to play a virtual one of that reach. A larger one gives the upper levels more items.
const uint VIRTUAL_SIZE = max(WORKGROUP_SIZE, REACH);
const uint VIRTUAL_SHARE = VIRTUAL_SIZE / WORKGROUP_SIZE;
const uint EXCESS = VIRTUAL_SIZE / REACH;

const uint LEVEL1_ITEMS = LEVELS == 3 ? min(EXCESS, 4) : EXCESS;
const uint LEVEL2_ITEMS = max(EXCESS / 4, 1);
const uint LEVEL1_TOTALS = VIRTUAL_SIZE / SHUFFLE_WIDTH;
const uint LEVEL2_TOTALS = LEVELS == 3 ? SHUFFLE_WIDTH * LEVEL2_ITEMS : 0;

#define TILE (VIRTUAL_SIZE * ITEMS)
