#include "problem/custom_operator.h"

#include "base/error.h"

namespace scanbench {
namespace {

template <typename Read>
auto run_task(const CustomOperator& own, const char* task, LuaValues values, Read read) {
  static const std::string code = lua_code("operator.lua");
  values.insert({{"task", task}, {"fields", own.fields}, {"bytes", std::uint64_t{own.bytes}}});
  Interpreter interpreter;
  const LuaTable result = interpreter.call(code, own.lua, values);
  if (result.has("error")) throw usage_error("the operator {}: {}", own.name, result.text("error"));
  return read(result);
}

}  // namespace

void check_laws(CustomOperator& own) {
  run_task(own, "laws", {}, [&](const LuaTable& result) {
    own.identity = result.text("identity");
    own.tolerance = std::get<double>(result.number("tolerance"));
  });
}

std::string run_operator(const CustomOperator& own, const char* task, LuaValues values) {
  return run_task(own, task, std::move(values), [](const LuaTable& result) { return result.text("elements"); });
}

}  // namespace scanbench
