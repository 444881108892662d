// The Lua half of an operator folder, which gives the test data and the right answers.
#pragma once

#include "lua/interpreter.h"
#include "problem/problem.h"

namespace scanbench {

// Fills in the identity and the tolerance. Throws a usage error if the Lua fails, or breaks a law that scans rely on.
void check_laws(CustomOperator& own);

// Runs a task of resources/lua/operator.lua, "samples" or "scan", and returns the bytes of the elements that it gives.
std::string run_operator(const CustomOperator& own, const char* task, LuaValues values);

}  // namespace scanbench
