// The routines that the sanitizer splices into a shader. src/sanitizer/trace.h is the host's side of the buffer.
//
// They have no loop and no barrier, so they do not change the order of a shader's subgroups.
// Without VALUES they note addresses alone, and take a third of the time to compile.
#version 460

layout(binding = 0, std430) buffer Trace {
  uint events;  // Also those that found no room.
  uint most_events;
  uint first_event;
  uint slot_shift;
  uint workgroups[4];  // The numbers of those that are traced.
  uint words[];        // A hash table of substitutes, and then the events. Each has eight words.
} trace;

const uint UNTRACED = ~0u;

// Old lavapipe silently ends a subgroup's loops after 65,535 iterations, and what follows would look like the shader's
// fault. An invocation that comes anywhere near that makes the trace overflow, so that nothing is concluded from it.
const uint MOST_TURNS = 20000;

uint actor;  // The workgroup's place in `workgroups`, the subgroup and the invocation, in 2, 12 and 12 bits.
uint path;   // A hash of the places in buffers that it has read, which tell one tile from another.
uint turns;  // Of all its loops.
uint clock;  // Counts barriers, and below them the reads since the last. It names a read from one run to the next.

// The site and the index of a store outside one of its own arrays. It is noted at the end, which compiles faster.
uvec2 stray;

// Only the first two workgroups and the last two are traced.
void begin(const uvec3 group, const uvec3 groups, const uint subgroup, const uint invocation) {
  uint number = (group.z * groups.y + group.y) * groups.x + group.x;
  uint behind = groups.x * groups.y * groups.z - 1 - number;
  uint place = number < 2 ? number : 3 - behind;
  actor = number < 2 || behind < 2 ? place << 24 | subgroup << 12 | invocation : UNTRACED;
  clock = turns = path = 0;
  stray = uvec2(UNTRACED, 0);
  if (actor != UNTRACED) trace.workgroups[place] = number;
}

// The offset of an item. An index that is far out stays far out, where the product would wrap around.
uint advance(const uint offset, const uint index, const uint stride) {
  int most = int(0x3FFFFFFFu / stride);
  return offset + uint(clamp(int(index), -most, most)) * stride;
}

uint key_of(const uint site, const uvec2 address) {
  return (clock * 0x9E3779B1u + site) * 0x85EBCA77u + address.x + path;
}

// `count` is a constant at every call, so a driver drops the stores that it rules out.
void note(const uint site, const uvec2 address, const uint count, const uvec4 value) {
  if (actor == UNTRACED) return;
  uint event = atomicAdd(trace.events, turns < MOST_TURNS ? 1 : 0x100001);
  if (event >= trace.most_events) return;
  uint at = trace.first_event + 8 * event;
  trace.words[at] = actor;
  trace.words[at + 1] = site | address.y << 16;
  if (count > 0) trace.words[at + 2] = address.x;
  if (count == 0 || VALUES == 0) return;
  trace.words[at + 3] = key_of(site, address);
  trace.words[at + 4] = value.x;
  if (count > 1) trace.words[at + 5] = value.y;
  if (count > 2) trace.words[at + 6] = value.z;
  if (count > 3) trace.words[at + 7] = value.w;
}

void check_index(const uint site, const uint index, const uint items) {
  stray = mix(stray, uvec2(site, index), bvec2(index >= items));
}

void end() {
  if (stray.x != UNTRACED) note(stray.x, uvec2(stray.y, 1), 1, uvec4(0));
}

void follow_path(const uvec2 address) { path = (path + address.x) * 0xCC9E2D51u; }

void count_turn() { ++turns; }

void note_barrier(const uint site) {
  note(site, uvec2(0), 0, uvec4(0));
  clock = (clock | 0xFFFFu) + 1;
}

// Returns what the shader is to take for the value that it read.
uvec4 note_read(const uint site, const uvec2 address, const uint count, const uvec4 value) {
  note(site, address, count, value);
  uint key = key_of(site, address);
  ++clock;
  uint at = 8 * ((key + actor * 0xC2B2AE3Du) * 0x27D4EB2Fu >> trace.slot_shift);
  uint tag = trace.words[at];
  uint chosen = trace.words[at + 1] == key && tag >> 4 == actor ? tag : 0;
  uvec4 other = value;
  other.x = trace.words[at + 4];
  if (count > 1) other.y = trace.words[at + 5];
  if (count > 2) other.z = trace.words[at + 6];
  if (count > 3) other.w = trace.words[at + 7];
  return mix(value, other, notEqual(chosen & uvec4(1, 2, 4, 8), uvec4(0)));
}

// It never runs. The compiler would drop a routine that nothing calls.
void main() {
  begin(uvec3(0), uvec3(0), 0, 0);
  count_turn();
  check_index(0, 0, 0);
  end();
  follow_path(uvec2(0));
  note_barrier(advance(0, 0, 1));
  note_read(0, uvec2(0), 0, uvec4(0));
}
