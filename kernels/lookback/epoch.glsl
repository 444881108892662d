// The counter that dates each scan and hands out its tiles. The host has no part in it, so commands may be replayed.
//
// Its top two bits are the scan's epoch. The rest counts the workgroups that have arrived, and their additions come to
// exactly EPOCH_STEP, so the last one leaves the next epoch and a count of 0. A workgroup reads the epoch no later than
// it adds, and all accesses to one word have one order. So none can see the next epoch, and no fence is needed.
#define COUNTER MEMORY_STATE_WORD(0)

const uint EPOCH_STEP = 1u << 30;

// A ticket ensures that the tiles before it have started, but the loads must wait for it. Without one, a device that
// starts workgroups out of order takes the fallback, which is bearable over this many tiles. Narrow subgroups may be
// a CPU driver's, which does start them so; a GPU runs about a thousand at once.
const uint FEW_TILES = SUBGROUP_SIZE >= 32 ? 1024 : 32;

// Known to subgroup 0, once the tile's total is.
uint epoch;

// In a scan that uses the board, each workgroup either draws a ticket or checks in.
bool draws_ticket() { return TICKET != 0 && pass.tiles > FEW_TILES; }

// For one invocation: the counter as it was, whose low bits are the tile.
uint draw_ticket() {
  uint ticket = atomicAdd(COUNTER, 1u);
  if (ticket % EPOCH_STEP == pass.tiles - 1) atomicAdd(COUNTER, EPOCH_STEP - pass.tiles);
  return ticket;
}

// One invocation does both, in this order. Nothing waits for the addition.
uint read_counter() { return atomicLoad(COUNTER, gl_ScopeDevice, 0, 0); }
void check_in(uint tile) { atomicAdd(COUNTER, tile == 0 ? EPOCH_STEP - (pass.tiles - 1) : 1u); }
