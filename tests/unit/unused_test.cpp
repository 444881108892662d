#include "export/unused.h"

#include <gtest/gtest.h>

namespace scanbench {
namespace {

std::string pruned(const std::string& text) { return text_of(without_unused(read_lines(text))); }

TEST(Unused, GoWithTheirCommentsAndAllThatOnlyTheyName) {
  EXPECT_EQ(pruned(R"(// Of the spare.
#define SIZE \
  4
const uint LIMIT = max(SIZE, 2);
shared uint spare[LIMIT]; /* It has
  two lines. */
struct Pair { uint a, b; };
layout(binding = 1) buffer Spare { uint at[]; } words;
layout(buffer_reference) buffer Words { uint at[]; };
Pair spare_pair(uint a,
                uint b) { return Pair(spare[a], words.at[b]); }

// Not spare_pair().
uint one() { return 1; }
void main() { one(); }
)"),
            "// Not spare_pair().\nuint one() { return 1; }\nvoid main() { one(); }\n");
}

TEST(Unused, AreOnlyThoseThatPlainlyDeclareOneName) {
  for (const char* text : {
           "const uint A = 1, B = 2;\n",
           "const uint A = 1; const uint B = 2;\n",
           "uint f() { return 1; } uint g() { return 2; }\n",
           "struct S { uint a; } s;\n",
           "layout(local_size_x = 1) in;\n",
           "layout(constant_id = 0) const uint declared = 1;\n",
           "layout(binding = 0) buffer Loose { uint member; };\n",
           "uint start() { return 1; }\nuint started = start();\n",
           "#define NAME hidden\nuint NAME() { return 1; }\nvoid main() { hidden(); }\n",
           "uint load_a() { return 1; }\n#define LOAD(x) load_##x()\nvoid main() { LOAD(a); }\n",
           "void f() {\n#define INSIDE 1\n}\nvoid main() { INSIDE; }\n",
       }) {
    EXPECT_EQ(pruned(text), text);
  }
}

}  // namespace
}  // namespace scanbench
