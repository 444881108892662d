#include "results/privacy.h"

#include <algorithm>
#include <filesystem>
#include <regex>

namespace scanbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 100;  // Of a variable. std::regex recurses over its text.

std::string last_part(const std::string& text) {
  fs::path path = (fs::path(text) / "").lexically_normal().parent_path();
  if (path.filename() == "kernel.json") path = path.parent_path();
  const bool is_home = path.is_absolute() && find_name(path.parent_path().filename().string(), {"home", "Users"});
  return is_home ? "~" : path.filename().string();
}

// `mark` shows that there were folders.
std::string shortened(const std::string& text, const char* mark) {
  return fs::path(text).has_parent_path() ? mark + last_part(text) : text;
}

std::string each_shortened(const std::string& list, char separator, const char* mark) {
  Names items = split(list, separator);
  for (std::string& item : items) item = shortened(item, mark);
  return joined(items, std::string{separator});
}

std::string public_value(const std::string& name, const std::string& value) {
  constexpr char kListSeparator = fs::path::preferred_separator == '/' ? ':' : ';';
  return is_driver_setting(name) ? each_shortened(value, kListSeparator, ".../") : kHiddenValue;
}

std::string public_argument(const std::string& flag, const std::string& value) {
  if (find_name(flag, {"--kernel", "--op"})) return each_shortened(value, ',', "./");
  if (find_name(flag, {"--shard", "--label", "--device"})) return value;
  if (find_name(flag, {"--define"})) return public_text(value, "", {});
  if (!find_name(flag, {"--a", "--b"})) return shortened(value, "");  // So that no new flag can leak a folder.
  const std::string name = value.substr(0, value.find('='));
  return name + '=' + public_value(trimmed(name), value.substr(std::min(name.size() + 1, value.size())));
}

bool has_extension(const std::string& name) {
  const std::string extension = fs::path(name).extension().string();
  return extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0;
}

std::string public_word(const std::string& word, const std::string& kernel) {
  Names parts = split(joined(split(word, '\\'), "/"), '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  if (parts.size() < 2) return word;
  const bool is_outside =
      std::string_view("/\\~").find(word[0]) != std::string_view::npos || std::ranges::count(parts, "..") > 0;
  const bool is_own = !is_outside && (parts[0] == kernel || parts[0] == "include");
  const bool is_path = is_outside || word[0] == '.' || has_extension(parts.back());
  return is_path && !is_own ? last_part(joined(split(word, '\\'), "/")) : word;
}

}  // namespace

// Other programs share short beginnings such as VK_, AMD_ and LP_, so those names are spelt out.
bool is_driver_setting(const std::string& name) {
  static const std::regex setting(
      "(MESA|GALLIUM|GALLIVM|NIR|RADV|ACO|ANV|NVK|IR3|PANVK|MVK_CONFIG|SWIFTSHADER|__GL|__NV|__VK)_\\w+|"
      "VK_(ICD_FILENAMES|(ADD_)?DRIVER_FILES|ADD_LAYER_PATH|INSTANCE_LAYERS|(LAYER|LOADER|KHRONOS|VALIDATION)_\\w+)|"
      "LP_(NUM_THREADS|NATIVE_VECTOR_WIDTH|PERF|FORCE_\\w+)|(LP|AMD|INTEL|INTEL_SIMD|TU|PAN_MESA)_DEBUG|"
      "AMD_(VULKAN_ICD|VK_\\w+)|INTEL_(PRECISE_TRIG|MEASURE|NO_HW)|PAN_I_WANT_A_BROKEN_VULKAN_DRIVER|DRI_PRIME");
  static const std::regex secret("KEY|TOKEN|SECRET|PASSW|LICENSE|CREDENTIAL");
  return name.size() <= kLongestName && std::regex_match(name, setting) && !std::regex_search(name, secret);
}

Environment public_variables(const Environment& all, const Environment& chosen) {
  Environment recorded;
  for (const auto& [name, value] : all) {
    if (is_driver_setting(name) || chosen.contains(name)) recorded[name] = public_value(name, value);
  }
  return recorded;
}

Names public_command(Names words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (!words[i].starts_with("--")) continue;
    const std::string flag = words[i].substr(0, words[i].find('='));
    if (flag != words[i]) {
      words[i] = flag + '=' + public_argument(flag, words[i].substr(flag.size() + 1));
    } else if (i + 1 < words.size() && !words[i + 1].starts_with("--")) {
      words[i + 1] = public_argument(flag, words[i + 1]);
    }
  }
  return words;
}

std::string public_text(std::string text, const std::string& kernel, Names paths) {
  std::ranges::sort(paths, std::greater(), &std::string::size);
  for (const std::string& path : paths) {
    const std::string shown = shortened(path, "./");
    for (auto at = text.find(path); path != shown && at != std::string::npos; at = text.find(path, at + shown.size()))
      text.replace(at, path.size(), shown);
  }
  std::string result;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find_first_of(" \t\n'\"`,;:=()<>", at), text.size());
    const std::string word = text.substr(at, end - at);
    const bool is_address = result.ends_with("http:") || result.ends_with("https:");
    result += (is_address ? word : public_word(word, kernel)) + text.substr(end, 1);
  }
  return result;
}

}  // namespace scanbench
