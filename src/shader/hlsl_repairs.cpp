#include "shader/hlsl_repairs.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <regex>
#include <set>
#include <tuple>
#include <utility>

#include "problem/failure.h"
#include "shader/rewriter.h"

namespace scanbench {
namespace {

// The first token of each declarator, in a declaration whose type starts at `type`.
std::vector<std::size_t> declarators(const Rewriter& code, std::size_t type) {
  std::size_t name = type + 1;
  for (int open = 0; name < code.size() && (open > 0 || code[name] == "<"); ++name)
    open += code[name] == "<" ? 1 : code[name] == ">" ? -1 : code[name] == ">>" ? -2 : 0;
  std::vector<std::size_t> names;
  for (; code.is_word(name) && code[name + 1] != "("; name = code.end_of(name) + 1) {
    names.push_back(name);
    if (code[code.end_of(name)] != ",") break;
  }
  return names;
}

bool is_qualifier(std::string_view word) {
  return is_among(word, {"static", "const", "groupshared", "uniform", "extern", "volatile", "precise", "unsigned",
                         "globallycoherent", "row_major", "column_major", "inline", "typedef"});
}

// A declaration, by any of the qualifiers before its type.
struct Declaration {
  Declaration(const Rewriter& code, std::size_t qualifier) : first(qualifier), type(qualifier) {
    while (is_qualifier(code[first - 1])) --first;
    while (is_qualifier(code[type])) ++type;
    for (std::size_t i = first; i < type; ++i) qualifiers.insert(code[i]);
    names = declarators(code, type);
  }

  std::size_t first;
  std::size_t type;
  std::set<std::string_view> qualifiers;
  std::vector<std::size_t> names;
};

bool has_initializer(const Rewriter& code, std::size_t name) {
  while (!is_among(code[name], {"=", ",", ";", ""})) ++name;
  return code[name] == "=";
}

// A static variable starts at zero.
void zero_statics(Rewriter& code, std::size_t i) {
  if (code[i] != "static") return;
  const Declaration declaration(code, i);
  if (declaration.qualifiers.contains("groupshared") || code[declaration.type].ends_with("Buffer")) return;
  for (const std::size_t name : declaration.names) {
    if (!has_initializer(code, name)) code.insert_before(code.end_of(name), " = {}");
  }
}

// `i *= 1.5` multiplies as floats, and only then converts.
void widen_assignment(Rewriter& code, std::size_t i) {
  if (!is_among(code[i], {"*=", "/="}) || !code.is_word(i - 1) || code[i - 2] == ".") return;
  code.replace(i, fmt::format("= {} {} (", code[i - 1], code[i][0]));
  code.insert_before(code.end_of(i + 1), ")");
}

// HLSL shifts a 32-bit value by the low five bits of the amount. In SPIR-V, a larger amount gives any result.
void mask_shift(Rewriter& code, std::size_t i) {
  if (!is_among(code[i], {"<<", ">>", "<<=", ">>="})) return;
  std::size_t end = i + 1;
  const auto binds_less = [&] {
    return !code[i].ends_with('=') && code.depth(end) == code.depth(i) &&
           is_among(code[end], {"<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||", "?", ":"});
  };
  for (const std::size_t last = code.end_of(end); end < last && !binds_less();) ++end;
  code.replace(i, fmt::format("{} ((", code[i]));
  code.insert_before(end, ") & 31)");
}

// 0xffffffff is not -1, which shows in `0xffffffff >> i`. With other operators, the other operand decides the type.
void repair_literal(Rewriter& code, std::size_t i) {
  if (code[i] == "1.INF") code.replace(i, "1.#INF");  // As it was before the preprocessor.
  if (code.token(i).kind != Token::Kind::Numeral) return;
  const std::string digits(code[i]);
  char* suffix = nullptr;
  if (std::strtoull(digits.c_str(), &suffix, 0) >> 31 != 1 || *suffix != '\0' || code[i - 1] == "-") return;
  std::size_t open = 0;
  while (code[i - 1 - open] == "(" && code[i + 1 + open] == ")") ++open;
  const bool is_assigned = code[i - 1 - open] == "=" && code[i + 1 + open] == ";";
  if (is_assigned || is_among(code[i + 1 + open], {">>", "/", "%"})) code.replace(i, digits + "u");
}

bool is_integer_matrix(std::string_view word) {
  static const std::regex type("(u?int|bool|dword|min1[26]u?int|u?int(16|32|64)_t)[1-4]x[1-4]");
  return word.size() > 3 && word.size() < 16 && word[word.size() - 2] == 'x' &&
         std::regex_match(word.begin(), word.end(), type);
}

class GlslangRepairs {
 public:
  GlslangRepairs(std::string source, std::string name) : code_(std::move(source)), name_(std::move(name)) {}

  RepairedHlsl run() {
    const bool has_long_integers = code_.has("uint64_t") || code_.has("int64_t");
    for (std::size_t i = 0; i < code_.size(); ++i) {
      note_declaration(i);
      zero_statics(code_, i);
      widen_assignment(code_, i);
      repair_literal(code_, i);
      if (!has_long_integers) mask_shift(code_, i);
      if (is_integer_matrix(code_[i])) refuse(i, "a matrix of integers", "use an array of vectors");  // Or crash.
      if (code_[i] == "const" && code_.depth(i) == 0) repair_global_const(i);
      if (code_.is_word(i) && code_[i + 1] == "(") repair_call(i);
    }
    return {store_overloads() + temporaries_ + "\n#line 1\n" + code_.text(), coherent_};
  }

 private:
  [[noreturn]] void refuse(std::size_t i, std::string_view what, std::string_view way_out) const {
    throw Failure(Status::CompileError, "{}: glslang would compile {} wrongly; {}", code_.place(i, name_), what,
                  way_out);
  }

  // A buffer's type, "groupshared[]" for such an array, or nothing.
  [[nodiscard]] std::string_view type_of(std::string_view name) const {
    return locals_.contains(name) ? locals_.at(name) : globals_.contains(name) ? globals_.at(name) : "";
  }

  void note_declaration(std::size_t i) {
    if (code_[i] == "}" && code_.depth(i) == 0) locals_.clear();
    if (is_among(code_[i], {"groupshared", "globallycoherent"})) {
      for (const std::size_t name : Declaration(code_, i).names) {
        if (code_[i] == "globallycoherent") coherent_.emplace_back(code_[name]);
        if (code_[i] == "groupshared" && code_[name + 1] == "[") globals_[code_[name]] = "groupshared[]";
      }
    }
    const std::string_view type = typedefs_.contains(code_[i]) ? typedefs_.at(code_[i]) : code_[i];
    if (!code_.is_word(i) || !type.ends_with("Buffer")) return;
    const auto names = declarators(code_, i);
    if (code_.depth(i) > 0 && !names.empty()) locals_[code_[names[0]]] = type;
    if (code_.depth(i) > 0) return;
    for (const std::size_t name : names) (code_[i - 1] == "typedef" ? typedefs_ : globals_)[code_[name]] = type;
  }

  // Without `static` it is a uniform, which the host sets. glslang takes it for a constant.
  void repair_global_const(std::size_t i) {
    const Declaration declaration(code_, i);
    const bool has_attribute = is_among(code_[declaration.first - 1], {"]", ")"});  // As a specialization constant has.
    if (has_attribute || declaration.qualifiers.contains("static") || declaration.qualifiers.contains("typedef"))
      return;
    for (const std::size_t name : declaration.names) {
      if (has_initializer(code_, name)) {
        refuse(
            name, fmt::format("`const {}`", code_[name]),
            "in HLSL a global without `static` is a uniform, and its initial value is ignored. Write `static const`");
      }
      code_.replace(i, "");
    }
  }

  // One for each use, since its value may call a function that has another. HLSL has no recursion.
  std::string temporary(std::string_view type) {
    std::string name = fmt::format("scanbench_{}", ++temporary_count_);
    temporaries_ += fmt::format("static {} {};", type, name);
    return name;
  }

  void repair_call(std::size_t name) {
    const std::vector<std::size_t> parts = code_.separators(name + 1);
    if (code_.depth(name) == 0) return note_outputs(name, parts);
    if (code_[name] == "InterlockedCompareStore") {  // It compiles to nothing.
      code_.replace(name, "InterlockedCompareExchange");
      code_.replace(parts.back(), ", " + temporary("uint") + ")");
    }
    if (code_[name] == "asuint" && parts.size() == 4) refuse(name, "asuint of a double", "use another compiler");
    if (code_[name - 1] == ".") repair_method(name, parts);
    refuse_lost_outputs(name, parts);
  }

  void repair_method(std::size_t name, const std::vector<std::size_t>& parts) {
    const std::string_view method = code_[name];
    const std::string_view buffer = code_[name - 2];
    if (!type_of(buffer).ends_with("ByteAddressBuffer") || code_[name - 3] == ".") return;
    if (method == "GetDimensions" && parts.size() == 2) {  // It gives words, and should give bytes.
      const std::string words = temporary("uint");
      code_.replace(name - 2, fmt::format("({}", buffer));
      code_.replace(parts[0], fmt::format("({}), ", words));
      code_.replace(parts[1], fmt::format(" = 4 * {})", words));
    } else if (is_among(method, {"Store2", "Store3", "Store4"}) && parts.size() == 3) {
      store_once(name, parts);
    } else if (method == "Store" && parts.size() == 3) {
      code_.replace(parts[1], fmt::format(", {}(", kStoreOfNoWord));
      code_.replace(parts[2], "))");
    } else if (method.starts_with("Interlocked") && !is_among(method, {"InterlockedMin", "InterlockedMax"})) {
      // With an int, even the literal 1, it makes invalid SPIR-V.
      const std::size_t values = method.starts_with("InterlockedCompare") ? 2 : 1;
      for (std::size_t value = 1; value <= values && value + 1 < parts.size(); ++value) {
        code_.replace(parts[value], ", (uint)(");
        code_.insert_before(parts[value + 1], ")");
      }
    }
  }

  // It works the value out again for each word that it stores, so `b.Store4(i, scan(b.Load4(i)))` goes wrong.
  void store_once(std::size_t name, const std::vector<std::size_t>& parts) {
    const std::string address = temporary("uint");
    const std::string value = temporary(fmt::format("uint{}", code_[name].back()));
    code_.replace(name - 2, "(" + address);
    code_.replace(name - 1, " = ");
    code_.replace(name, "");
    code_.replace(parts[1], fmt::format("), {} = (", value));
    code_.replace(parts[2], fmt::format("), {}.{}({}, {}))", code_[name - 2], code_[name], address, value));
  }

  // DXC stores the bits of a float and all of a vector, where glslang converts to one uint.
  [[nodiscard]] std::string store_overloads() const {
    std::string text;
    for (const char* type : {"uint", "int", "bool", "float", "double", "uint2", "uint3", "uint4", "int2", "int3",
                             "int4", "float2", "float3", "float4"}) {
      const bool is_word = is_among(type, {"uint", "int", "bool"});
      text += fmt::format("uint {}({} x){}", kStoreOfNoWord, type, is_word ? "{ return x; }" : ";");
    }
    return code_.has("Store") ? text : "";
  }

  void note_outputs(std::size_t function, const std::vector<std::size_t>& parts) {
    for (std::size_t part = 0; part + 1 < parts.size(); ++part) {
      for (std::size_t i = parts[part]; i < parts[part + 1]; ++i) {
        if (is_among(code_[i], {"inout", "out"})) outputs_.emplace(code_[function], part, code_[i]);
      }
    }
  }

  void refuse_lost_outputs(std::size_t function, const std::vector<std::size_t>& parts) const {
    for (std::size_t part = 0; part + 1 < parts.size(); ++part) {
      const std::size_t first = parts[part] + 1;
      const bool is_inout = outputs_.contains({code_[function], part, "inout"});
      if (is_inout && type_of(code_[first]) == "RWBuffer" && code_[first + 1] == "[")
        refuse(first, "an element of a RWBuffer as an inout argument", "pass a local variable, and store that");
      // It passes a copy, which other threads do not see.
      if (type_of(code_[first]) == "groupshared[]" && first + 1 == parts[part + 1] &&
          (is_inout || outputs_.contains({code_[function], part, "out"})))
        refuse(first, "a groupshared array as an inout or out argument", "let the function name the array itself");
    }
  }

  Rewriter code_;
  std::string name_;
  std::map<std::string_view, std::string_view> globals_, locals_, typedefs_;       // Types, by name.
  std::set<std::tuple<std::string_view, std::size_t, std::string_view>> outputs_;  // Function, parameter, qualifier.
  Names coherent_;
  std::string temporaries_;
  int temporary_count_ = 0;
};

}  // namespace

std::string missing_overloads(const std::string& source) {
  const Rewriter code(source);
  std::string text;
  const auto add = [&](std::string_view name, const std::string& function) {
    if (code.has(name)) text += function;
  };
  for (const std::string size : {"", "2", "3", "4"}) {
    add("abs", fmt::format("uint{0} abs(uint{0} x) {{ return x; }}", size));
    add("sign", fmt::format("int{0} sign(uint{0} x) {{ return int{0}(min(x, 1u)); }}", size));
    for (const std::string& type : {"uint" + size, "int" + size})
      add("mad", fmt::format("{0} mad({0} a, {0} b, {0} c) {{ return a * b + c; }}", type));
    if (size.empty()) continue;
    for (const char* type : {"uint", "int", "float"}) {
      add("WaveActiveAllEqual",
          fmt::format("bool{1} WaveActiveAllEqual({0}{1} x) {{ bool{1} same; for (int i = 0; i < {1}; ++i) "
                      "same[i] = WaveActiveAllEqual(x[i]); return same; }}",
                      type, size));
    }
  }
  return text;
}

RepairedHlsl repair_for_glslang(const std::string& source, const std::string& name) {
  RepairedHlsl repaired = GlslangRepairs(source, name).run();
  repaired.text.insert(0, missing_overloads(source));
  return repaired;
}

void repair_for_slang(Rewriter& code) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    zero_statics(code, i);
    widen_assignment(code, i);
  }
}

}  // namespace scanbench
