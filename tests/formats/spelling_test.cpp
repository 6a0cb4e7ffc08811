// Ways of typing a scene that mean the same.

#include <set>

#include "core/files.h"
#include "core/text.h"
#include "formats/common/fields.h"
#include "scene/metals.h"
#include "support/scene_folder.h"

namespace delray::test {
namespace {

std::string parsed(const std::string& text) { return canonical_json(parse_json(text, "text")); }

TEST_CASE("A comma may follow the last item", "[formats]") {
  const std::pair<const char*, const char*> cases[] = {
      {"[1,]", "[1]"},
      {R"({"a": [[], {},], "b": {"c": null ,} , })", R"({"a": [[], {}], "b": {"c": null}})"},
      {"[1, // \"one\r\n /* ] , */ ]", "[1]"},
      {"[1 /**/, /*/ */ // a\r]", "[1]"},
      {"\xEF\xBB\xBF[true,\n]", "[true]"},
      {R"(["a\\", "//", "/*",])", R"(["a\\", "//", "/*"])"}};
  for (const auto& [typed, strict] : cases) CHECK(parsed(typed) == parsed(strict));
  CHECK(parse_json(R"(["\",]", ",}",])", "text").items.at(0).text == "\",]");
  for (const char* text : {"[,]", "{,}", "[1,,2]", "[1,,]", "[,1]", "[/* 1 */,]", R"({"a":,})",
                           R"({"a",})", "[1],", "[1,", "[1,}", "[1,/]", "[1,/*]", "[\"\\"}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(parsed(text), ContainsSubstring("text:1: parse error"));
  }
  CHECK(SceneFolder().load("{}", {"camera.resolution=[4,3,]"}).camera.height == 3);
}

std::string scene_with(const std::vector<std::string>& names) {
  std::string text = R"({
    "camera": {"type": "@", "aperture": {"type": "@"}, "tonemap": "@", "reconstruction_filter": "@"},
    "media": [{"name": "Ink", "type": "@"}],
    "bsdfs": [{"name": "Spare", "type": "@"}],
    "primitives": [{"type": "@", "int_medium": "Ink", "emission": {"type": "@"},
                    "bsdf": {"type": "@", "distribution": "@", "material": "@"}}]})";
  for (const std::string& name : names) text.replace(text.find('@'), 1, name);
  return text;
}

TEST_CASE("Fixed names may be in any case and give the same hash", "[formats]") {
  SceneFolder folder;
  const TestScene usual =
      folder.load(scene_with({"thinlens", "blade", "filmic", "box", "homogeneous", "hair", "cube",
                              "checker", "rough_conductor", "beckmann", "Au"}));
  const TestScene loud =
      folder.load(scene_with({"ThinLens", "BLADE", "FILMIC", "Box", "Homogeneous", "HAIR", "CUBE",
                              "Checker", "Rough_Conductor", "Beckmann", "au"}));
  CHECK(loud.defaults.tone_map == ToneMap::filmic);
  CHECK(loud.hash == usual.hash);
  CHECK(folder.load("{}", {"camera.tonemap=PBRT"}).hash ==
        folder.load("{}", {"camera.tonemap=pbrt"}).hash);

  folder.load(R"({"integrator": {"type": "Path_Tracer"}})");
  CHECK_THAT(folder.notes, !ContainsSubstring("unknown"));
  CHECK(folder.problems(R"({"camera": {"tonemap": "PBRT", "tonemap": "PBRT"}})").empty());
  CHECK_THAT(folder.problems(R"({"camera": {"type": "CubeMap"}})"),
             ContainsSubstring(R"("cubemap" is not supported)"));
}

TEST_CASE("A hash counts a fixed name as the format spells it", "[formats]") {
  const Document document{"scene.json", Json("aU")};
  Report report({});
  constexpr std::string_view kNames[] = {"Ag", "Au"};
  CHECK(Value(document, report).choice(kNames) == 1U);
  CHECK(canonical_json(document.root) == R"("Au")");
}

TEST_CASE("Keys and the scene's own names keep their case", "[formats]") {
  SceneFolder folder;
  CHECK_THAT(folder.problems(R"({"camera": {"FOV": 4}})"), ContainsSubstring("unknown key"));
  CHECK_THAT(folder.problems(R"({"bsdfs": [{"name": "a", "type": "null"}],
                                 "primitives": [{"type": "quad", "bsdf": "A"}]})"),
             ContainsSubstring("no bsdf is named"));
}

TEST_CASE("No two metals differ only by case", "[formats]") {
  std::set<std::string> names;
  for (const Metal& metal : metals()) names.insert(lower_case(std::string(metal.name)));
  CHECK(names.size() == metals().size());
}

TEST_CASE("Methods and blurs and integrators may be in any case", "[formats]") {
  const SceneFolder folder;
  folder.write("a.json", R"({"camera": {"resolution": 4}, "renderer": {"spp": 2,
    "reconstruct": {"method": "NLM", "prefilter": "OFF"}, "blur": ["BOX:1", "None"]}})");
  CHECK(folder.delray({"check", "a.json"}).status == 0);
  const Outcome outcome = folder.delray(
      {"render", "a.json", "--integrator", "Path", "--layers", "COLOR", "-o", "a.exr"});
  CHECK(outcome.status == 0);
  CHECK_THAT(read_file(folder / "a.exr"), ContainsSubstring("nlm:prefilter=off"));
}

}  // namespace
}  // namespace delray::test
