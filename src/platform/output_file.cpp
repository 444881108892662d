#include "platform/output_file.h"

#include <cerrno>

#include "base/error.h"
#include "platform/libuv.h"

namespace scanbench {
namespace {

// Through links, so that they stay links.
std::filesystem::path resolved(const std::filesystem::path& path) { return weakly_canonical(absolute(path)); }

template <typename Write>
void writing_to(const std::filesystem::path& path, Write write) {
  try {
    write();
  } catch (const std::system_error& error) {
    const bool is_claimed = error.code() == std::errc::operation_would_block;
    throw usage_error("cannot write {}: {}", path.string(),
                      is_claimed ? "another scanbench is writing it" : error.code().message());
  }
}

void flush_to_disk(const std::filesystem::path& path) {
  const int file = wait_for(uv_fs_open, path.string().c_str(), UV_FS_O_WRONLY, 0);
  check_uv(file, "open");
  const int flushed = wait_for(uv_fs_fsync, file);
  check_uv(wait_for(uv_fs_close, file), "close");
  check_uv(flushed, "fsync");
}

}  // namespace

OutputClaim::OutputClaim(const std::filesystem::path& path) {
  writing_to(path, [&] {
    if (exists(path) && !is_regular_file(path)) {
      throw usage_error("cannot write {}: it is not a regular file", path.string());
    }
    draft_ = hidden_beside(path, "draft");
    for (auto folder = draft_.parent_path(); !exists(folder); folder = folder.parent_path()) {
      new_folders_.push_back(folder);
    }
    create_directories(draft_.parent_path());
    lock_.emplace(hidden_beside(path, "lock"));
  });
}

OutputClaim::~OutputClaim() {
  std::error_code ignored;
  remove(draft_, ignored);  // Of a worker that was killed while writing.
  lock_.reset();
  for (const auto& folder : new_folders_) remove(folder, ignored);  // Only an empty one goes.
}

Draft::Draft(std::filesystem::path path)
    : path_(std::move(path)), draft_(hidden_beside(path_, "draft")), stream_(draft_, std::ios::binary) {
  append({});
}

Draft::~Draft() {
  stream_.close();
  std::error_code published;
  remove(draft_, published);
}

void Draft::append(std::string_view bytes) {
  if (stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) return;
  throw usage_error("cannot write {}: {}", path_.string(), std::generic_category().message(errno));
}

void Draft::publish() {
  stream_.close();
  writing_to(path_, [&] {
    flush_to_disk(draft_);
    rename_over(draft_, resolved(path_));
  });
}

void replace_file(const std::filesystem::path& path, std::string_view contents) {
  Draft draft(path);
  draft.append(contents);
  draft.publish();
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  const OutputClaim claim(path);
  replace_file(path, contents);
}

std::filesystem::path hidden_beside(const std::filesystem::path& path, const char* ending) {
  const auto target = resolved(path);
  return target.parent_path() / fmt::format(".{}.{}", target.filename().string(), ending);
}

bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code missing;
  return !one.empty() && !other.empty() && (equivalent(one, other, missing) || resolved(one) == resolved(other));
}

}  // namespace scanbench
