#include "kernel/lexer.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <string>

#include "base/names.h"
#include "problem/failure.h"
#include "shader/hlsl_repairs.h"
#include "shader/rewriter.h"

namespace scanbench {
namespace {

Names texts_of(const std::vector<Token>& tokens) {
  Names texts;
  for (const Token& token : tokens) texts.emplace_back(token.text);
  return texts;
}

TEST(Lexer, ADirectiveIsOneTokenAndCommentsAreNone) {
  const auto tokens = tokens_of("a>>=1.5f/* x\n*/ # \"//\" // y\n /**/ #define A \\\n 1 /*\n*/ 2\nb");
  EXPECT_EQ(texts_of(tokens), (Names{"a", ">>=", "1.5f", "#", "\"//\"", "#define A \\\n 1 /*\n*/ 2", "b"}));
  EXPECT_EQ(texts_of(words_of(tokens[5])), (Names{"define", "A", "1", "2"}));
}

TEST(Rewriter, LinesKeepTheirNumbers) {
  Rewriter code("#pragma a \\\n b\nx\n#line 7 \"inner.h\"\n\nf(y, g(1, 2));");
  EXPECT_EQ(code.place(1, "outer"), "outer:3");
  EXPECT_EQ(code.place(3, "outer"), "inner.h:8");
  EXPECT_EQ(code.separators(4), (std::vector<std::size_t>{4, 6, 13}));
  code.replace(0, "");
  EXPECT_TRUE(code.text().starts_with("\n\nx"));
}

RC_GTEST_PROP(Rewriter, BrokenSourceIsLeftToTheCompiler, ()) {
  const auto piece = rc::gen::elementOf(split(
      "( ) { } [ ] , ; . < >> << *= = \" /* \n# b Store4 GetDimensions InterlockedAdd InterlockedCompareStore static "
      "const inout typedef groupshared RWByteAddressBuffer 0xffffffff",
      ' '));
  const std::string source = joined(*rc::gen::container<Names>(piece), " ");
  RC_ASSERT(Rewriter(source).text() == source);
  try {
    RC_ASSERT(std::ranges::count(repair_for_glslang(source, "s").text, '\n') == std::ranges::count(source, '\n') + 2);
  } catch (const Failure& failure) {
    RC_ASSERT(failure.status == Status::CompileError);
  }
}

}  // namespace
}  // namespace scanbench
