// A run's output for people: its table, and on stderr a bar on a terminal, or plain lines in a log.
#pragma once

#include <cstdio>
#include <string>

namespace scanbench {

class Progress {
 public:
  // The table goes to stderr when stdout is taken by a file's contents.
  Progress(std::size_t total, bool stdout_is_taken);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void begin(std::size_t done, std::string work);
  void tick();
  void print(const std::string& text);

 private:
  void erase();

  std::size_t total_;
  std::FILE* table_;
  bool on_terminal_;
  double start_;
  double last_line_ = 0;
  std::size_t done_ = 0;
  std::string work_;
  bool drawn_ = false;
};

}  // namespace scanbench
