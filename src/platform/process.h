// A worker process, and the channel of messages between it and the tool.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace scanbench {

class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  void send(std::string_view message);

  // Nothing if no whole message came in time, a signal arrived, or the other side has gone.
  std::optional<std::string> receive(std::chrono::milliseconds patience);
  [[nodiscard]] bool closed() const { return closed_; }
  void finish_sending() const;

 private:
  int descriptor_;
  std::string unread_;
  bool closed_ = false;
};

// This executable, started again with one argument. It ends with this object at the latest.
class ChildProcess {
 public:
  explicit ChildProcess(const char* argument);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { end(std::chrono::seconds(5)); }

  Channel& channel() { return *channel_; }

  // Lets it leave for that long, then kills it. Says how it ended: "was killed by signal 11 (Segmentation fault)".
  std::string end(std::chrono::milliseconds patience);

 private:
  int id_ = 0;
  std::optional<Channel> channel_;
};

// In the child: arranges to die with the parent, and gives the channel's descriptor.
int attach_to_parent();

}  // namespace scanbench
