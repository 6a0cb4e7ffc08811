#include "formats/common/overrides.h"

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "formats/common/fields.h"

namespace delray {
namespace {

using Kind = Json::Kind;

void mark(Json& json) {
  json.line = Json::kFromOverride;
  for (Json& item : json.items) mark(item);
}

Json parse_value(const std::string& path, const std::string& text) {
  try {
    return parse_json(text, "--set " + path);
  } catch (const Error& error) {
    if (text.find_first_of("[{\"") == 0) throw UsageError("{}", error.what());
    return text;
  }
}

std::vector<std::string> split_path(std::string_view path) {
  std::vector<std::string> steps;
  for (size_t begin = 0; begin < path.size();) {
    const size_t end = std::min(path.find_first_of(".[]", begin), path.size());
    if (end > begin) steps.emplace_back(path.substr(begin, end - begin));
    begin = end + 1;
  }
  return steps;
}

// Takes one step, or several where a name has dots in it, as in "Material.001".
Json& find_item(Json& list, std::span<const std::string>& steps, const std::string& path) {
  const std::string& step = steps.front();
  if (const auto index = parse_number<size_t>(step)) {
    if (*index >= list.items.size()) {
      throw UsageError("--set {}: there is no item {} in a list of {}, which starts at 0", path,
                       *index, list.items.size());
    }
    steps = steps.subspan(1);
    return list.items[*index];
  }
  std::vector<std::string_view> names;
  for (const Json& item : list.items) {
    const Json* name = item.find("name");
    names.push_back(name != nullptr ? std::string_view(name->text) : "");
  }
  for (size_t count = steps.size(); count > 0; --count) {
    std::string name = step;
    for (const std::string& more : steps.subspan(1, count - 1)) name += '.' + more;
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) continue;
    steps = steps.subspan(count);
    return list.items[found - names.begin()];
  }
  std::erase(names, "");
  throw UsageError("--set {}: no item is named \"{}\"{}", path, step, suggestion(step, names));
}

}  // namespace

bool changes_only_shot(const std::string& assignment) {
  const std::vector<std::string> steps = split_path(assignment.substr(0, assignment.find('=')));
  return !steps.empty() && (steps.front() == "camera" || steps.front() == "renderer");
}

void apply_override(Json& root, const std::string& assignment) {
  const size_t equals = assignment.find('=');
  const std::string path = assignment.substr(0, equals);
  const std::vector<std::string> all_steps = split_path(path);
  if (equals == std::string::npos || all_steps.empty() ||
      std::ssize(all_steps) > limits::kJsonDepth) {
    throw UsageError("--set {}: expected PATH=VALUE, such as camera.fov=40", assignment);
  }
  // Keys that the scene lacks are made; the readers then report those that the format lacks too.
  Json* place = &root;
  for (std::span<const std::string> steps = all_steps; !steps.empty();) {
    if (place->kind == Kind::array) {
      place = &find_item(*place, steps, path);
      continue;
    }
    if (place->kind != Kind::object) {
      throw UsageError("--set {}: {} has no key \"{}\"", path, canonical_json(*place), steps[0]);
    }
    Json* member = place->find(steps[0]);
    if (member == nullptr) {
      member = &place->set(steps[0], Json::object());
      mark(*member);
    }
    place = member;
    steps = steps.subspan(1);
  }
  Json value = parse_value(path, assignment.substr(equals + 1));
  mark(value);
  value.key = place->key;
  *place = std::move(value);
}

}  // namespace delray
