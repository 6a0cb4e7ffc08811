#include "scene/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace delray {
namespace {

constexpr size_t kProblemsShown = 100;

// Messages quote the file's names, which must not cut them short or steer the terminal.
std::string printable(std::string_view message) {
  std::string result;
  for (const char c : message) {
    const auto code = static_cast<unsigned char>(c);
    result += code < ' ' || code == 0x7F ? fmt::format("\\u{:04x}", code) : std::string(1, c);
  }
  return result;
}

}  // namespace

std::string located(const Place& place, const std::string& message) {
  if (place.is_override) return fmt::format("--set {}: {}", place.part, message);
  if (place.line == 0 && message.starts_with(place.file)) return message;
  std::string text = place.file;
  if (place.line != 0) text += fmt::format(":{}", place.line);
  if (!place.part.empty()) text += ": " + place.part;
  return text + ": " + message;
}

void fail_at(const Place& place, const std::string& message) {
  throw Error("{}", located(place, message));
}

void Report::problem(const Place& place, const std::string& message) {
  only_overrides_ &= place.is_override;
  const std::string text = located(place, message);
  if (said_.insert(text).second) problems_.push_back(printable(text));
}

void Report::note(const std::string& message) {
  if (notify_ && !unused_part && said_.insert(message).second) notify_(printable(message));
}

bool Report::shows_more() const { return problems_.size() < kProblemsShown; }

void Report::throw_problems() const {
  if (clean()) return;
  std::string message = problems_.front();
  if (problems_.size() > 1) {
    const auto shown = std::span(problems_).first(std::min(problems_.size(), kProblemsShown));
    message = fmt::format("{} problems\n  {}{}", problems_.size(), fmt::join(shown, "\n  "),
                          shown.size() < problems_.size() ? "\n  ..." : "");
  }
  if (only_overrides_) throw UsageError("{}", message);
  throw Error("{}", message);
}

}  // namespace delray
