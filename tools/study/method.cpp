#include "study/method.h"

#include <algorithm>
#include <cctype>

#include "blur/kinds.h"
#include "core/text.h"
#include "reconstruct/methods.h"

namespace delray {
namespace {

// Splits only before a name, since settings hold separators too: a=1,b=2 or rect=0,0,8,8 or 1e+3.
std::vector<std::string> split_before_names(std::string_view text, char separator) {
  std::vector<std::string> items;
  for (const std::string_view raw : split(text, separator)) {
    const std::string_view piece = stripped(raw);
    if (piece.empty()) continue;
    const bool is_name =
        std::isalpha(uint8_t(piece[0])) != 0 && piece.find_first_of(":+") <= piece.find('=');
    if (is_name || items.empty()) {
      items.emplace_back(piece);
    } else {
      items.back().append(1, separator).append(piece);
    }
  }
  return items;
}

bool is_blur(const std::string& step) {
  const std::string name = lower_case(step.substr(0, step.find(':')));
  return std::ranges::contains(blur_kinds(), name, &BlurKind::name);
}

StudyMethod parse_study_method(const std::string& name) {
  const std::vector<std::string> steps = split_before_names(name, '+');
  if (steps.empty()) throw UsageError("it names no method");
  RenderOptions options;
  const bool is_path = lower_case(steps[0]) == "path";
  options.gradients = !is_path && !is_blur(steps[0]);
  auto step = steps.begin() + int(is_path);
  options.reconstruct = step == steps.end() || is_blur(*step) ? "none" : *step++;
  options.blurs.assign(step, steps.end());
  return {name, options.gradients, plan_finishing(options, {}, false, {})};
}

std::vector<std::string> every_method() {
  std::vector<std::string> names = {"path", "box:1", "stack:2", "gaussian:1"};
  for (const Method& method : methods()) {
    // The primal alone is what `path` gives.
    if (!method.needs.is_primal_alone()) names.emplace_back(method.name);
  }
  return names;
}

}  // namespace

std::vector<StudyMethod> parse_study_methods(const std::vector<std::string>& lists) {
  if (lists.empty()) return parse_study_methods({"path,l2,l1", default_reconstruction()});
  std::vector<StudyMethod> methods;
  const auto add = [&](const std::string& name) {
    if (std::ranges::contains(methods, name, &StudyMethod::name)) return;
    try {
      methods.push_back(parse_study_method(name));
    } catch (const UsageError& error) {
      throw UsageError("method \"{}\": {}. A study also takes path, all, and blurs such as box:2",
                       name, error.what());
    }
  };
  for (const std::string& list : lists) {
    for (const std::string& name : split_before_names(list, ',')) {
      std::ranges::for_each(lower_case(name) == "all" ? every_method() : std::vector{name}, add);
    }
  }
  if (methods.empty()) throw UsageError("--methods names no method");
  return methods;
}

std::string study_method_help() {
  return R"(A study's methods
  path           plain path tracing
  METHOD         gradient tracing with that reconstruction, as in l2 or l2:alpha=0.1
  SPEC           plain path tracing with that blur, as in gaussian:1.5
  A+B            steps in turn, as in path+nlm or l2+box:1
  all            path, three small blurs and every reconstruction
)";
}

}  // namespace delray
