#include "core/files.h"
#include "samples.h"

namespace delray::test {
namespace {

using namespace std::string_literals;

TEST_CASE("a JPEG loads despite faults that touch no pixel", "[image]") {
  const std::string good = read_file(sample(GENERATE("grey.jpg", "progressive.jpg")));
  const auto inserted = [&](size_t at, const std::string& bytes) {
    return std::string(good).insert(at, bytes);
  };
  for (const std::string& odd : {good + "more", inserted(good.find("\xff\xdb"), "\0\0\0"s),
                                 inserted(good.size() - 2, std::string(20, '\0')),
                                 inserted(2, "\xff\xe2\0\x12ICC_PROFILE\0\x09\0no"s),
                                 std::string(good).replace(good.find("JFIF") + 5, 1, "\2")}) {
    CHECK(decoded(odd).bytes == decoded(good).bytes);
  }
}

TEST_CASE("a JPEG that has lost pixels is refused by name", "[image]") {
  const auto refused = [](const std::string& bytes, const char* cause) {
    CHECK_THROWS_WITH(decoded(bytes), ContainsSubstring("/picture") && ContainsSubstring(cause));
  };
  const std::string grey = read_file(sample("grey.jpg"));
  refused(std::string(grey).erase(grey.size() - 12, 10), "premature end");
  refused(std::string(grey).replace(grey.find("\xff\xc0") + 5, 4, "\x40\0\x40\0"s), "cut short");
  refused(std::string(grey).replace(grey.find("\xff\xc0") + 4, 1, "\x0c"), "precision 12");

  const std::string scans = read_file(sample("progressive.jpg"));
  refused(scans.substr(0, scans.rfind("\xff\xc4")), "cut short");
  const size_t first_scan = scans.find("\xff\xda");
  refused(std::string(scans).erase(first_scan, scans.find("\xff\xc4", first_scan) - first_scan),
          "progression");
}

}  // namespace
}  // namespace delray::test
