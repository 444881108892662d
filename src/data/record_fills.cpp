// The fills for `min`, `max`, `and` and `or`. Under those most elements change nothing, so a lost one shows only if
// it is a record: an element that beats all before it.
#include <algorithm>
#include <array>
#include <set>

#include "data/fills.h"
#include "data/random.h"

namespace scanbench {
namespace {

using Places = std::vector<std::uint64_t>;

bool selects(const Layout& at) { return at.component.behaviour == Behaviour::Selects; }

// Strengths from `least` to `least + span`: a noisy climb. In a reduction its summit lies anywhere.
void climb(const Layout& at, std::uint64_t least, std::uint64_t span, Column& column) {
  const std::uint64_t shift = at.reduces ? at.key % at.n : 0;
  for (std::size_t i = 0; i < at.n; ++i) {
    const double height = static_cast<double>((i + shift) % at.n + 1) / static_cast<double>(at.n);
    const std::uint64_t noise = draw(at.key, i);
    const double share = noise % 4 == 0 ? height : height * unit(noise);
    column[i] =
        at.component.of_strength(least + std::min(span, static_cast<std::uint64_t>(share * static_cast<double>(span))));
  }
}

// Neighbouring values: anywhere on each side of the middle, where the lower half of the bits changes its sign and
// where it wraps, and across the middle, which is zero if the type has a sign.
void near_ties(const Layout& at, std::uint32_t variation, Column& column) {
  const std::uint64_t top = at.component.top_rank();
  const std::uint64_t half = std::uint64_t{1} << at.component.width / 2;
  const std::uint64_t anywhere = top / 8 + draw(~at.key, 0) % (top / 4);
  const std::uint64_t aligned = (top - anywhere) / half * half;
  const std::array centres{anywhere, top - anywhere, aligned + half / 2, aligned, top / 2};
  const std::uint64_t span = std::min<std::uint64_t>(at.n, 200);
  climb(at, centres[variation] - span / 2, span, column);
}

// Under `min` and `max`: the losing third of the range, then the winning one. Under `and` and `or`: half of the bits
// never change, then the other half.
void one_sided_values(const Layout& at, std::uint32_t variation, Column& column) {
  const std::uint64_t third = at.component.top_rank() / 3;
  if (selects(at)) return climb(at, variation * third * 2, third, column);
  const Bits changing = variation == 0 ? 0x36C9A55A93C66C39 : ~Bits{0x36C9A55A93C66C39};
  for (Bits& value : column) value = (value & changing) | (at.component.identity & ~changing);
}

// How many records one scan can tell apart.
std::size_t records_per_variation(const Layout& at, const Places& places) {
  if (!selects(at)) return at.component.width;
  return at.reduces ? 1 : std::max<std::size_t>(places.size(), 1);
}

template <Places (*kPlaces)(const Layout&)>
std::uint32_t record_variations(const Layout& at) {
  if (!selects(at) && at.component.behaviour != Behaviour::Latches) return 0;
  const Places places = kPlaces(at);
  const std::size_t each = records_per_variation(at, places);
  return static_cast<std::uint32_t>((places.size() + each - 1) / each);
}

// Nothing counts but the variation's places. Each of them is a record.
template <Places (*kPlaces)(const Layout&)>
void records_at(const Layout& at, std::uint32_t variation, Column& column) {
  const Component& component = at.component;
  const std::uint64_t quarter = component.top_rank() / 4;
  for (std::size_t i = 0; i < at.n; ++i) {
    column[i] = selects(at) ? component.of_strength(draw(at.key, i) % quarter) : component.identity;
  }
  const Places places = kPlaces(at);
  const std::size_t each = records_per_variation(at, places);
  for (std::size_t k = 0; k < each && variation * each + k < places.size(); ++k) {
    column[places[variation * each + k]] =
        selects(at) ? component.of_strength(3 * quarter + quarter / each * k) : component.identity ^ Bits { 1 } << k;
  }
}

// One place in each tile. Where each costs a scan, tiles in the middle of a long array take turns at the two edges.
Places tile_edges(const Layout& at, std::uint64_t offset, std::uint64_t turn) {
  constexpr std::uint64_t kMostTiles = 40;
  const std::uint64_t tiles = (at.n + at.tile - 1) / at.tile;
  Places places;
  for (std::uint64_t tile = 0; tile < tiles; ++tile) {
    const bool is_outer = tile < 6 || tile + 2 >= tiles;
    if (!is_outer && (tile >= kMostTiles || (selects(at) && at.reduces && tile % 2 != turn))) continue;
    places.push_back(std::min(tile * at.tile + offset, at.n - 1));
  }
  return places;
}

Places tile_ends(const Layout& at) { return tile_edges(at, at.tile - 1, 1); }
Places tile_starts(const Layout& at) { return tile_edges(at, 0, 0); }

// Where vectors, invocations, subgroups and rows begin and end, from both ends of a tile. Whole tiles take turns.
Places inside_tiles(const Layout& at) {
  const std::uint64_t length = std::min(at.n, at.tile);
  std::set<std::uint64_t> offsets;
  for (std::uint64_t power = 1; power < length; power *= 2) offsets.insert({power - 1, power, length - 1 - power});
  std::set<std::uint64_t> places;
  for (const std::uint64_t offset : offsets) places.insert(places.size() % (at.n / length) * length + offset);
  return {places.begin(), places.end()};
}

}  // namespace

const PatternFill kNearTies{[](const Layout& at) { return selects(at) ? 5U : 0U; }, near_ties};
const PatternFill kOneSidedValues{
    [](const Layout& at) { return selects(at) || at.component.behaviour == Behaviour::Latches ? 2U : 0U; },
    one_sided_values};
const PatternFill kTileEnds{record_variations<tile_ends>, records_at<tile_ends>};
const PatternFill kTileStarts{record_variations<tile_starts>, records_at<tile_starts>};
const PatternFill kInsideTiles{record_variations<inside_tiles>, records_at<inside_tiles>};

}  // namespace scanbench
