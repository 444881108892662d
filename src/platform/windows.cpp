#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>
#include <utf8.h>
#include <windows.h>
// It needs windows.h first.
#include <shellapi.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <span>
#include <system_error>

#include "platform/native.h"

namespace scanbench {
namespace {

std::atomic<void (*)(int)> stop_handler;

[[noreturn]] void throw_error(DWORD code) { throw std::system_error(static_cast<int>(code), std::system_category()); }

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

[[noreturn]] void end_process(DWORD code) {
  TerminateProcess(GetCurrentProcess(), code);
  std::_Exit(EXIT_FAILURE);
}

BOOL WINAPI on_console_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  stop_handler.load()(is_key ? SIGINT : SIGTERM);
  // The window is closing, and a return would end the process. Windows allows a few seconds, which is enough to save.
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

LONG WINAPI on_crash(EXCEPTION_POINTERS* crash) { end_process(crash->ExceptionRecord->ExceptionCode); }

}  // namespace

std::vector<std::string> command_line(int /*argc*/, char** /*argv*/) {
  int count = 0;
  const std::unique_ptr<wchar_t*, decltype(&LocalFree)> wide(CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  if (!wide) throw_error(GetLastError());
  std::vector<std::string> words;
  for (const std::wstring_view word : std::span(wide.get(), count)) {
    words.push_back(utf8::utf16to8(std::u16string(word.begin(), word.end())));
  }
  return words;
}

void prepare_standard_streams() {
  for (const int stream : {0, 1, 2}) _setmode(stream, _O_BINARY);  // Windows never reuses these numbers.
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0 &&
         SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

// A console takes UTF-16 whatever its code page is, and that page belongs to the shell.
bool write_stream(std::string_view bytes, std::FILE* stream) {
  HANDLE handle = handle_of(stream);
  DWORD mode = 0;
  DWORD written = 0;
  if (GetConsoleMode(handle, &mode) != 0) {
    const std::u16string text = utf8::utf8to16(utf8::replace_invalid(bytes));
    if (WriteConsoleW(handle, text.data(), static_cast<DWORD>(text.size()), &written, nullptr) != 0) return true;
  } else if (WriteFile(handle, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) != 0) {
    return true;
  }
  const DWORD error = GetLastError();
  const bool reader_left = error == ERROR_BROKEN_PIPE || error == ERROR_NO_DATA;
  errno = reader_left ? EPIPE : error == ERROR_DISK_FULL ? ENOSPC : error == ERROR_INVALID_HANDLE ? EBADF : EIO;
  return false;
}

void survive_failed_writes() {}  // On Windows they only fail.

void on_stop_signal(void (*note)(int signal)) {
  if (stop_handler.exchange(note) == nullptr) SetConsoleCtrlHandler(on_console_event, TRUE);
}

void crash_quietly() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetUnhandledExceptionFilter(on_crash);
  std::signal(SIGABRT, [](int /*signal*/) { end_process(STATUS_STACK_BUFFER_OVERRUN); });  // As abort() itself reports.
}

void prefer_large_pages(std::span<std::byte> /*memory*/) {}

void exit_at_once() { end_process(EXIT_FAILURE); }

std::string describe_exit(std::int64_t code, int signal) {
  const auto status = static_cast<DWORD>(code);
  constexpr DWORD kFirstException = 0x80000000;
  if (signal != 0) return "was killed";
  if (status < kFirstException) return fmt::format("exited with code {}", status);
  return fmt::format("crashed with exception 0x{:08X}{}", status,
                     status == STATUS_ACCESS_VIOLATION ? " (access violation)" : "");
}

// A file cannot be replaced while another program has it open, as virus scanners and indexers do for a moment.
void rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  constexpr DWORD kPatienceMs = 5000;
  constexpr DWORD kPauseMs = 20;
  for (DWORD waited_ms = 0;; waited_ms += kPauseMs) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0) return;
    const DWORD error = GetLastError();
    if ((error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION) || waited_ms >= kPatienceMs) {
      throw_error(error);
    }
    Sleep(kPauseMs);
  }
}

// It is shared with nobody, and goes when it is closed.
LockFile::LockFile(std::filesystem::path path) : path_(std::move(path)) {
  HANDLE file = CreateFileW(path_.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                            FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file == INVALID_HANDLE_VALUE) {
    const DWORD error = GetLastError();
    if (error != ERROR_SHARING_VIOLATION) throw_error(error);
    throw std::system_error(std::make_error_code(std::errc::operation_would_block));
  }
  descriptor_ = _open_osfhandle(reinterpret_cast<std::intptr_t>(file), _O_NOINHERIT);
}

LockFile::~LockFile() { _close(descriptor_); }

// The view keeps the file open. A temporary file stays in memory while there is room.
SharedMemory::SharedMemory(std::size_t size) {
  using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
  path = folder_.emplace().path / "memory";
  const Handle file(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                                CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY, nullptr),
                    CloseHandle);
  if (file.get() == INVALID_HANDLE_VALUE) throw_error(GetLastError());
  const Handle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READWRITE, static_cast<DWORD>(size >> 32),
                                          static_cast<DWORD>(size), nullptr),
                       CloseHandle);
  void* start = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_WRITE, 0, 0, size) : nullptr;
  if (start == nullptr) throw_error(GetLastError());
  bytes = {static_cast<std::byte*>(start), size};
}

SharedMemory::~SharedMemory() { UnmapViewOfFile(bytes.data()); }

}  // namespace scanbench

#ifdef __MINGW32__
// MinGW's std::filesystem::path writes UTF-8, but reads through mbrtowc, which cannot. The linker calls this instead.
// A character of two UTF-16 units takes two calls, each of which uses up two of its four bytes.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, std::size_t size, std::mbstate_t* /*state*/) {
  const auto is_trail = [&](std::size_t at) { return at < size && (bytes[at] & 0xC0) == 0x80; };
  if (is_trail(0) && is_trail(1)) {
    *unit = static_cast<wchar_t>(0xDC00 | (bytes[0] & 0x0F) << 6 | (bytes[1] & 0x3F));
    return 2;
  }
  std::size_t length = 1;
  while (length < 4 && is_trail(length)) ++length;
  const std::u16string units = utf8::utf8to16(utf8::replace_invalid(std::string_view(bytes, length)));
  *unit = static_cast<wchar_t>(units[0]);
  return length == 4 ? 2 : length;
}
#endif
