#include "sanitizer/values.h"

#include <algorithm>

namespace scanbench::sanitizer {
namespace {

constexpr std::size_t kMostWords = 64;

std::uint32_t scalar_bytes(const Instruction& type) { return type.op == spv::OpTypeBool ? 4 : type.operands[0] / 8; }

Operands followed_by(Operands first, const Operands& path) {
  first.insert(first.end(), path.begin(), path.end());
  return first;
}

Id scalar_of(Editor& editor, Id value, const Word& word) {
  return word.path.empty() ? value : editor.emit(spv::OpCompositeExtract, word.scalar, followed_by({value}, word.path));
}

Id bits_of(Editor& editor, Id value, const Word& word) {
  const Instruction& type = editor.definition(word.scalar);
  const Id uint = editor.uint_type();
  Id scalar = scalar_of(editor, value, word);
  if (word.scalar == uint) return scalar;
  if (type.op == spv::OpTypeBool)
    return editor.emit(spv::OpSelect, uint, {scalar, editor.constant(1), editor.constant(0)});
  if (scalar_bytes(type) == 8)
    return editor.emit(spv::OpCompositeExtract, uint,
                       {editor.emit(spv::OpBitcast, editor.uint_type(2), {scalar}), word.half});
  // A shader may be allowed to convert a narrow type and nothing else.
  if (word.bytes < 4 && type.op == spv::OpTypeInt) return editor.emit(spv::OpUConvert, uint, {scalar});
  if (word.bytes < 4) scalar = editor.emit(spv::OpFConvert, editor.declare(spv::OpTypeFloat, 0, {32}), {scalar});
  return editor.emit(spv::OpBitcast, uint, {scalar});
}

Id scalar_with(Editor& editor, Id value, const Word& word, Id bits) {
  const Instruction& type = editor.definition(word.scalar);
  if (word.scalar == editor.uint_type()) return bits;
  if (type.op == spv::OpTypeBool) {
    const Id lowest = editor.emit(spv::OpBitwiseAnd, editor.uint_type(), {bits, editor.constant(1)});
    return editor.emit(spv::OpINotEqual, word.scalar, {lowest, editor.constant(0)});
  }
  if (scalar_bytes(type) == 8) {
    const Id pair = editor.emit(spv::OpBitcast, editor.uint_type(2), {scalar_of(editor, value, word)});
    bits = editor.emit(spv::OpCompositeInsert, editor.uint_type(2), {bits, pair, word.half});
  }
  if (word.bytes == 4) return editor.emit(spv::OpBitcast, word.scalar, {bits});
  if (type.op == spv::OpTypeInt) return editor.emit(spv::OpSConvert, word.scalar, {bits});
  return editor.emit(spv::OpFConvert, word.scalar,
                     {editor.emit(spv::OpBitcast, editor.declare(spv::OpTypeFloat, 0, {32}), {bits})});
}

}  // namespace

Id Layout::part_type(Id type, std::uint32_t part) const {
  const Instruction& each = editor_.definition(type);
  return each.operands.at(each.op == spv::OpTypeStruct ? part : 0);
}

std::uint32_t Layout::parts(Id type) const {
  const Instruction& each = editor_.definition(type);
  if (each.op == spv::OpTypeStruct) return static_cast<std::uint32_t>(each.operands.size());
  if (each.op == spv::OpTypeArray) return editor_.constant_value(each.operands[1]);
  return each.op == spv::OpTypeVector || each.op == spv::OpTypeMatrix ? each.operands[1] : 0;
}

std::uint32_t Layout::packed_bytes(Id type) const {
  return parts(type) > 0 ? part_offset(type, parts(type)) : std::max(scalar_bytes(editor_.definition(type)), 1U);
}

std::uint32_t Layout::part_offset(Id type, std::uint32_t part) const {
  const spv::Op op = editor_.definition(type).op;
  if (op != spv::OpTypeStruct) {
    const auto stride = is_packed_ ? std::nullopt : editor_.decoration(type, spv::DecorationArrayStride);
    return part * (stride ? *stride : packed_bytes(part_type(type, 0)));
  }
  if (!is_packed_) return editor_.decoration(type, spv::DecorationOffset, part).value_or(0);
  std::uint32_t offset = 0;
  for (std::uint32_t i = 0; i < part; ++i) offset += packed_bytes(part_type(type, i));
  return offset;
}

bool Layout::add_words(Id type, const Word& at, std::vector<Word>& words) const {
  const Instruction& each = editor_.definition(type);
  if (each.op == spv::OpTypeBool || each.op == spv::OpTypeInt || each.op == spv::OpTypeFloat) {
    const std::uint32_t bytes = scalar_bytes(each);
    for (std::uint32_t half = 0; 4 * half < bytes; ++half)
      words.push_back({at.path, type, half, at.offset + 4 * half, std::min(bytes, 4U)});
    return words.size() <= kMostWords;
  }
  if (parts(type) == 0 || (each.op == spv::OpTypeMatrix && !is_packed_)) return false;
  for (std::uint32_t i = 0; i < parts(type); ++i) {
    const Word part{.path = followed_by(at.path, {i}), .offset = at.offset + part_offset(type, i)};
    if (!add_words(part_type(type, i), part, words)) return false;
  }
  return true;
}

std::optional<std::vector<Word>> Layout::words_of(Id type) const {
  std::vector<Word> words;
  return add_words(type, {}, words) ? std::optional(words) : std::nullopt;
}

std::vector<std::span<const Word>> runs_of(const std::vector<Word>& words, std::size_t most) {
  std::vector<std::span<const Word>> runs;
  for (const Word& word : words) {
    const Word* last = runs.empty() || runs.back().size() == most ? nullptr : &runs.back().back();
    if (last != nullptr && last->bytes == word.bytes && last->offset + last->bytes == word.offset) {
      runs.back() = {runs.back().data(), runs.back().size() + 1};
    } else {
      runs.emplace_back(&word, 1);
    }
  }
  return runs;
}

Id quad_from(Editor& editor, Id value, std::span<const Word> words) {
  Operands bits(4, editor.constant(0));
  for (std::size_t i = 0; i < words.size(); ++i) bits[i] = bits_of(editor, value, words[i]);
  return editor.emit(spv::OpCompositeConstruct, editor.uint_type(4), bits);
}

Id with_quad(Editor& editor, Id value, Id type, std::span<const Word> words, Id quad) {
  for (std::uint32_t i = 0; i < words.size(); ++i) {
    const Id bits = editor.emit(spv::OpCompositeExtract, editor.uint_type(), {quad, i});
    const Id scalar = scalar_with(editor, value, words[i], bits);
    value = words[i].path.empty()
                ? scalar
                : editor.emit(spv::OpCompositeInsert, type, followed_by({scalar, value}, words[i].path));
  }
  return value;
}

}  // namespace scanbench::sanitizer
