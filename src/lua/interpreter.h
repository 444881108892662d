// A Lua state with no access to files or programs, and with limits on its time and memory.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

struct lua_State;
struct lua_Debug;

namespace scanbench {

// "case.type" is the field `type` of the table `case`.
using LuaValues = std::map<std::string, std::variant<std::uint64_t, std::string>>;

// A table, valid as long as its Interpreter. A missing field reads as 0, or as empty.
class LuaTable {
 public:
  explicit LuaTable(lua_State* state);  // Takes it from the top of the stack.

  [[nodiscard]] bool has(const char* key) const;
  [[nodiscard]] std::variant<std::int64_t, double> number(const char* key) const;
  [[nodiscard]] std::uint64_t whole(const char* key) const;
  [[nodiscard]] std::string text(const char* key) const;
  [[nodiscard]] LuaTable table(const char* key) const;
  [[nodiscard]] std::vector<LuaTable> list(const char* key) const;

 private:
  int push(const char* key) const;  // Returns its type.

  lua_State* state_;
  int reference_;
};

// A file of resources/lua, behind the sandbox that they share.
std::string lua_code(const std::string& name);

class Interpreter {
 public:
  Interpreter();
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // Runs `code`, which is the tool's own and returns a function, and calls that with the text and the values. The
  // function returns a table. If a limit or an error ends it, the table has the reason as `error`.
  LuaTable call(const std::string& code, const std::string& text, const LuaValues& values);

 private:
  static void* allocate(void* interpreter, void* block, std::size_t old_bytes, std::size_t new_bytes);
  static void count_instructions(lua_State* state, lua_Debug* where);

  bool limited_ = false;  // Only inside a protected call may an allocation fail.
  std::uint64_t held_bytes_ = 0;
  std::uint64_t allocated_bytes_ = 0;
  std::uint64_t instructions_ = 0;
  std::chrono::steady_clock::time_point deadline_;
  std::unique_ptr<lua_State, void (*)(lua_State*)> state_;
};

}  // namespace scanbench
