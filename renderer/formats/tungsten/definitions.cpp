#include "formats/tungsten/definitions.h"

#include "shading/material.h"

namespace delray {

Definitions::Definitions(const Value& list, std::string noun, Read read)
    : noun_(std::move(noun)), read_(std::move(read)) {
  for (const Value& item : list.items()) {
    const Value name = item.member("name");
    if (name.is(Json::Kind::string)) {
      // Not an error, since published scenes do it.
      const auto [first, is_new] = by_name_.emplace(name.text(), entries_.size());
      if (!is_new) {
        name.note(fmt::format("{} is also named \"{}\", and is the one used",
                              entries_[first->second].value.path(), first->first));
      }
    }
    entries_.push_back({item, State::unread, kNone});
  }
  for (const auto& entry : by_name_) names_.push_back(entry.first);
}

int Definitions::resolve(const Value& reference) {
  if (reference.is(Json::Kind::object)) return read_nested(reference);
  if (!reference.is(Json::Kind::string)) {
    reference.expected(fmt::format("a {} or its name", noun_));
    return kNone;
  }
  const std::string name = reference.text();
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) {
    reference.fail_with_suggestion(fmt::format("no {} is named \"{}\"", noun_, name), name, names_);
    return kNone;
  }
  Entry& entry = entries_[found->second];
  if (entry.state == State::reading) {
    reference.fail(fmt::format("reference cycle: \"{}\" is made of itself", name));
  }
  return read(entry);
}

void Definitions::read_unused() {
  for (Entry& entry : entries_) read(entry);
}

int Definitions::read(Entry& entry) {
  if (entry.state != State::unread) return entry.index;
  entry.state = State::reading;
  entry.index = read_nested(entry.value);
  entry.state = State::read;
  return entry.index;
}

int Definitions::read_nested(const Value& value) {
  if (depth_ == limits::kMaterialParts) {
    value.fail(fmt::format("nested deeper than the limit of {} levels", depth_));
    return kNone;
  }
  ++depth_;
  const int index = read_(value);
  --depth_;
  return index;
}

}  // namespace delray
