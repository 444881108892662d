// Lua reports errors by longjmp, which skips destructors, so no C++ object is made inside a protected call.
#include "lua/interpreter.h"

#include <algorithm>
#include <cstdlib>
#include <lua.hpp>
#include <new>
#include <stdexcept>

#include "base/text_file.h"
#include "platform/system.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kMaxHeldBytes = std::uint64_t{64} << 20;
constexpr std::uint64_t kMaxAllocatedBytes = std::uint64_t{512} << 20;
constexpr std::uint64_t kMaxInstructions = 20'000'000;
constexpr int kInstructionsPerCheck = 200;

// For instructions that are slow, such as comparing long strings.
constexpr std::chrono::seconds kMaxTime{5};

void push_values(lua_State* state, const LuaValues& values) {
  lua_newtable(state);
  for (const auto& [path, value] : values) {
    const std::size_t dot = path.find('.');
    if (dot == std::string::npos) {
      lua_pushvalue(state, -1);
    } else {
      luaL_getsubtable(state, -1, path.substr(0, dot).c_str());
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
      lua_pushlstring(state, text->data(), text->size());
    } else {
      lua_pushinteger(state, static_cast<lua_Integer>(std::min<std::uint64_t>(std::get<0>(value), LUA_MAXINTEGER)));
    }
    lua_setfield(state, -2, path.substr(dot + 1).c_str());
    lua_pop(state, 1);
  }
}

}  // namespace

LuaTable::LuaTable(lua_State* state) : state_(state), reference_(luaL_ref(state, LUA_REGISTRYINDEX)) {}

int LuaTable::push(const char* key) const {
  lua_rawgeti(state_, LUA_REGISTRYINDEX, reference_);
  const int type = lua_getfield(state_, -1, key);
  lua_remove(state_, -2);
  return type;
}

bool LuaTable::has(const char* key) const {
  const int type = push(key);
  lua_pop(state_, 1);
  return type != LUA_TNIL;
}

std::variant<std::int64_t, double> LuaTable::number(const char* key) const {
  std::variant<std::int64_t, double> value;
  if (push(key) == LUA_TNUMBER && lua_isinteger(state_, -1) == 0) {
    value = lua_tonumber(state_, -1);
  } else {
    value = static_cast<std::int64_t>(lua_tointeger(state_, -1));
  }
  lua_pop(state_, 1);
  return value;
}

std::uint64_t LuaTable::whole(const char* key) const {
  return static_cast<std::uint64_t>(std::get<std::int64_t>(number(key)));
}

std::string LuaTable::text(const char* key) const {
  std::string value;
  if (push(key) == LUA_TSTRING) value.assign(lua_tostring(state_, -1), lua_rawlen(state_, -1));
  lua_pop(state_, 1);
  return value;
}

LuaTable LuaTable::table(const char* key) const {
  push(key);
  return LuaTable(state_);
}

std::vector<LuaTable> LuaTable::list(const char* key) const {
  std::vector<LuaTable> items;
  const lua_Unsigned count = push(key) == LUA_TTABLE ? lua_rawlen(state_, -1) : 0;
  for (lua_Unsigned i = 1; i <= count; ++i) {
    lua_rawgeti(state_, -1, static_cast<lua_Integer>(i));
    items.emplace_back(state_);
  }
  lua_pop(state_, 1);
  return items;
}

std::string lua_code(const std::string& name) {
  const std::filesystem::path folder = resources_folder() / "lua";
  return read_text(folder / "sandbox.lua", kMaxConfigBytes) + read_text(folder / name, kMaxConfigBytes);
}

Interpreter::Interpreter() : state_(lua_newstate(allocate, this), lua_close) {
  if (!state_) throw std::bad_alloc();
  for (const luaL_Reg library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                 {LUA_MATHLIBNAME, luaopen_math},
                                 {LUA_STRLIBNAME, luaopen_string},
                                 {LUA_TABLIBNAME, luaopen_table},
                                 {LUA_DBLIBNAME, luaopen_debug}}) {
    luaL_requiref(state_.get(), library.name, library.func, 1);
    lua_pop(state_.get(), 1);
  }
}

void* Interpreter::allocate(void* interpreter, void* block, std::size_t old_bytes, std::size_t new_bytes) {
  auto& self = *static_cast<Interpreter*>(interpreter);
  if (block == nullptr) old_bytes = 0;  // Lua passes the object's type instead.
  if (self.limited_ && new_bytes > old_bytes) {
    if (self.held_bytes_ + new_bytes - old_bytes > kMaxHeldBytes ||
        self.allocated_bytes_ + new_bytes > kMaxAllocatedBytes)
      return nullptr;
    self.allocated_bytes_ += new_bytes;
  }
  self.held_bytes_ += new_bytes - old_bytes;
  if (new_bytes > 0) return std::realloc(block, new_bytes);
  std::free(block);
  return nullptr;
}

void Interpreter::count_instructions(lua_State* state, lua_Debug* /*where*/) {
  void* interpreter = nullptr;
  lua_getallocf(state, &interpreter);
  auto& self = *static_cast<Interpreter*>(interpreter);
  self.instructions_ += kInstructionsPerCheck;
  if (self.instructions_ <= kMaxInstructions && std::chrono::steady_clock::now() < self.deadline_) return;
  lua_sethook(state, nullptr, 0, 0);  // So that the error's handler can find the line.
  lua_pushliteral(state, "it was stopped for running too long; is a loop endless?");
  lua_error(state);
}

LuaTable Interpreter::call(const std::string& code, const std::string& text, const LuaValues& values) {
  lua_State* state = state_.get();
  if (luaL_loadbufferx(state, code.data(), code.size(), "=harness", "t") != LUA_OK ||
      lua_pcall(state, 0, 1, 0) != LUA_OK)
    throw std::runtime_error(lua_tostring(state, -1));
  lua_pushlstring(state, text.data(), text.size());
  push_values(state, values);

  deadline_ = std::chrono::steady_clock::now() + kMaxTime;
  lua_sethook(state, count_instructions, LUA_MASKCOUNT, kInstructionsPerCheck);
  limited_ = true;
  const int status = lua_pcall(state, 2, 1, 0);
  limited_ = false;
  lua_sethook(state, nullptr, 0, 0);
  if (status != LUA_OK) {
    lua_newtable(state);
    lua_pushstring(state, status == LUA_ERRMEM ? "not enough memory" : "it was stopped for running too long");
    lua_setfield(state, -2, "error");
  }
  return LuaTable(state);
}

}  // namespace scanbench
