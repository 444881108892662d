// Reads a post for each lane of a subgroup. A team of lanes reads its posts together, a part each, so that neighbouring
// parts take one access, and then trades the parts by shuffles. It needs posts.glsl.

// Two levels poll few posts, and there the shuffles cost narrow elements more than they save.
const uint TEAM = WINDOWS != 0 && PARTS <= 4 ? 1 : min(PARTS % 4 == 0 ? 4 : 2 - PARTS % 2, SUBGROUP_SIZE);

Post read_posts(uint place, uint epoch) {
  uint member = lane() % TEAM;
  uvec2 seen[PARTS];
  [[unroll]] for (uint p = 0; p < PARTS; ++p) {
    uint teammates = TEAM == 1 ? place : subgroupShuffle(place, lane() - member + p % TEAM);
    seen[p] = read_part(teammates, p - p % TEAM + member);
  }
  [[unroll]] for (uint step = 0; step < LOG2(TEAM); ++step) {
    bvec2 is_upper = bvec2((lane() & 1u << step) != 0);
    [[unroll]] for (uint pair = 0; pair < PARTS / 2; ++pair) {
      uint low = pair + (pair >> step << step), high = low + (1u << step);
      uvec2 traded = subgroupShuffleXor(mix(seen[high], seen[low], is_upper), 1u << step);
      seen[low] = mix(seen[low], traded, is_upper);
      seen[high] = mix(traded, seen[high], is_upper);
    }
  }
  return post_from(seen, epoch);
}
