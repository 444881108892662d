#include "platform/output_file.h"

#include <algorithm>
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

// The claim on a folder has this name, and so its lock and its drafts have hidden ones.
constexpr const char* kFolderClaim = "scanbench";

// Renames files, and takes every step back unless it is told to keep them.
class Moves {
 public:
  Moves() = default;
  Moves(const Moves&) = delete;
  Moves& operator=(const Moves&) = delete;
  ~Moves() {
    std::error_code ignored;
    for (; !done_.empty(); done_.pop_back()) rename(done_.back().second, done_.back().first, ignored);
    for (; !new_folders_.empty(); new_folders_.pop_back()) remove(new_folders_.back(), ignored);
  }

  void move(const std::filesystem::path& from, const std::filesystem::path& to) {
    make_folder(to.parent_path());
    rename_over(from, to);
    done_.emplace_back(from, to);
  }
  void keep() {
    done_.clear();
    new_folders_.clear();
  }

 private:
  void make_folder(const std::filesystem::path& folder) {
    if (exists(folder)) return;
    make_folder(folder.parent_path());
    create_directory(folder);
    new_folders_.push_back(folder);
  }

  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> done_;
  std::vector<std::filesystem::path> new_folders_;
};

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
  remove_all(draft_, ignored);  // Of a worker that was killed while writing.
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

// Only renames follow the last write, and those need no room on the disk.
void write_folder(const std::filesystem::path& folder, const FolderFiles& files,
                  const std::vector<std::filesystem::path>& obsolete) {
  const OutputClaim claim(folder / kFolderClaim);
  const auto aside = hidden_beside(folder / kFolderClaim, "draft");
  writing_to(folder, [&] {
    remove_all(aside);
    std::vector<std::filesystem::path> replaced = obsolete;
    for (const auto& [name, contents] : files) {
      if (is_directory(folder / name)) throw usage_error("cannot write {}: it is a folder", (folder / name).string());
      const auto draft = aside / "new" / name;
      create_directories(draft.parent_path());
      std::ofstream stream(draft, std::ios::binary);
      if (!stream.write(contents.data(), std::ssize(contents)).flush())
        throw std::system_error(errno, std::generic_category());
      stream.close();
      flush_to_disk(draft);
      replaced.push_back(name);
    }
    Moves moves;
    for (const auto& name : replaced) {
      if (exists(symlink_status(folder / name))) moves.move(folder / name, aside / "old" / name);
    }
    for (const auto& [name, contents] : files) moves.move(aside / "new" / name, absolute(folder / name));
    moves.keep();
  });
}

bool is_vacant(const std::filesystem::path& folder) {
  if (!is_directory(folder)) return !exists(folder);
  return std::all_of(std::filesystem::directory_iterator(folder), {}, [](const auto& entry) {
    return entry.path().filename().string().starts_with(fmt::format(".{}.", kFolderClaim));
  });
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
