#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "formats/common/fields.h"

namespace delray {

// A list of named objects, such as "bsdfs". Each is read when it is first used.
class Definitions {
 public:
  // Reads one object into the scene, and returns its index there.
  using Read = std::function<int(const Value&)>;

  Definitions(const Value& list, std::string noun, Read read);

  // Takes a name, or an object in place. Returns kNone for an empty value, and after a problem.
  int resolve(const Value& reference);
  void read_unused();

 private:
  enum class State { unread, reading, read };
  struct Entry {
    Value value;
    State state;
    int index;
  };

  int read(Entry& entry);
  int read_nested(const Value& value);

  std::string noun_;
  Read read_;
  std::vector<Entry> entries_;
  std::map<std::string, size_t> by_name_;
  std::vector<std::string_view> names_;
  int depth_ = 0;
};

}  // namespace delray
