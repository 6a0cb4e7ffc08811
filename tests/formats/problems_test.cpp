// Scenes as they are really typed, and the schema that editors check them with.

#include <algorithm>
#include <set>

#include "core/allowance.h"
#include "core/files.h"
#include "formats/common/fields.h"
#include "formats/common/json.h"
#include "scene/limits.h"
#include "support/scene_folder.h"

namespace delray::test {
namespace {

std::string repeated(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

TEST_CASE("Comments and a byte-order mark and CRLF change nothing", "[formats]") {
  SceneFolder folder;
  const std::string clean = folder.load(R"({"camera": {"fov": 40, "resolution": 8}})").hash;
  CHECK(folder
            .load("\xEF\xBB\xBF// A test\r\n{\"camera\": /* wide */ {\"resolution\": "
                  "8.0,\r\n\"fov\": 40}}\r\n")
            .hash == clean);
  CHECK(folder
            .problems(
                R"({"comment": "a", "comment": "b", "camera": {"_fov": 1, "fov": 4, "fov": 4}})")
            .empty());
}

TEST_CASE("Each mistake is reported with its place", "[formats]") {
  const std::pair<std::string, const char*> cases[] = {
      {"", "scene.json:1: parse error"},
      {"{\n\"camera\": {},\n,}", "scene.json:3: parse error at line 3, column 1"},
      {"{\"bsdfs\": [\n],\"camera\": {\"fov\": 1,\n},\n\"media\": 1}", "scene.json:4: media"},
      {std::string("\xFF\xFE{\0}\0", 6), "UTF-16"},
      {"[]", "expected a scene"},
      {R"({"camera": {"fov": 1e999}})", "overflow"},
      {"{\"camera\": {\n\"fov\": \"40\"}}",
       R"(scene.json:2: camera.fov: expected a number, found "40")"},
      {"{\"camera\": {\"fov\": 200\n}}",
       "scene.json:1: camera.fov: expected at most 179.9, found 200"},
      {"{\"camera\": {\"fov\": 1,\n\"fov\": 2}}", ":2: camera.fov: duplicate key; line 1"},
      {R"({"camera": {"resoluton": 8}})",
       R"(camera.resoluton: unknown key; did you mean "resolution"?)"},
      {R"({"camera": {"tonemap": "Filmik"}})", R"(did you mean "filmic"?)"},
      {R"({"camera": {"resolution": [8, 2.5]}})", "camera.resolution[1]: expected a whole number"},
      {R"({"camera": {"transform": {"look_at": 0}}})",
       "look_at: is the same point as the position"},
      {R"({"camera": {"transform": {"scale": [1, 0, 1]}}})", "a camera that is stretched"},
      {R"({"camera": {"type": "thinlens", "focus_pivot": "x"}})", R"(no primitive is named "x")"},
      {R"({"camera": {"transform": [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1]}})", "row by row"},
      {R"({"renderer": {"spp": -1}})", "renderer.spp: expected at least 1"},
      {R"({"renderer": {"output_file": ".."}})", "expected a file's name"},
      {R"({"primitives": {}})", "primitives: expected a list"},
      {R"({"primitives": [{}]})", R"(primitives[0]: the key "type" is missing)"},
      {R"({"primitives": [{"type": "mesh", "file": "gone.obj"}]})",
       "primitives[0].file: cannot find"},
      {R"({"primitives": [{"type": "mesh", "file": "scene.json"}]})", "must be an .obj or .wo3"},
      {R"({"primitives": [{"type": "quad", "emission": "scene.json"}]})",
       "primitives[0].emission: "},
      {R"({"primitives": [{"type": "quad", "emission": [1, -1, 1]}]})",
       "emission[1]: expected at least 0"},
      {R"({"bsdfs": [{"type": "mirror", "name": "steel"}], "primitives": [{"type": "quad", "bsdf": "stel"}]})",
       R"(no bsdf is named "stel"; did you mean "steel"?)"},
      {R"({"bsdfs": [{"type": "lambert", "albdo": 1}]})", "bsdfs[0].albdo: unknown key"},
      {R"({"bsdfs": [{"name": "a", "type": "transparency", "base": "b"}, {"name": "b", "type": "transparency", "base": "a"}]})",
       "bsdfs[1].base: reference cycle"},
      {R"({"camera": {"resolution": [65536, 65536]}})", "over the limit"},
      {R"({"camera": {"tonemap": "gamma", "\u001b[2J\u0000": 1}})",
       R"(camera.\u001b[2J\u0000: unknown key)"},
      {repeated("[", 100000), "nested deeper than the limit"},
      {R"({"primitives": [{"type": "cube", "transform": {"position": 1e15, "scale": 1e15}}]})",
       "from the camera"},
  };
  SceneFolder folder;
  for (const auto& [json, message] : cases)
    CHECK_THAT(folder.problems(json), ContainsSubstring(message));
}

TEST_CASE("Slips that leave no doubt about the picture get a note", "[formats]") {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"camera": {"fov": 4, "fov": 4}})", "camera.fov: duplicate key"},
      {R"({"camera": {"aperture_size": 1}})", "aperture_size: it belongs to another type"},
      {R"({"primitives": [{"type": "quad", "bsdf": {"type": "mirror", "ior": 2}}]})",
       "bsdf.ior: it belongs to another type"},
      {R"({"integrator": {"type": "sppm"}})", R"(integrator.type: unknown name "sppm")"},
  };
  SceneFolder folder;
  for (const auto& [json, message] : cases) {
    folder.load(json);
    CHECK_THAT(folder.notes, ContainsSubstring(message));
  }
  CHECK_THROWS_AS(folder.load("{}", {"camera.aperture_size=1"}), UsageError);
}

TEST_CASE("What delray lacks is refused by name", "[formats]") {
  const std::pair<const char*, const char*> cases[] = {
      {R"("type": "skydome")", R"(primitives[0].type: "skydome")"},
      {R"("type": "curves")", R"("curves")"},
      {R"("type": "cube", "int_medium": {"type": "homogeneous", "sigma_s": 1})",
       "sigma_s: a scattering medium"},
      {R"("type": "cube", "bsdf": {"type": "rough_coat"})", R"("rough_coat")"},
      {R"("type": "cube", "bsdf": {"type": "rough_plastic", "distribution": "phong"})",
       R"("phong")"},
      {R"("type": "cube", "bsdf": {"type": "smooth_coat", "substrate": {"type": "smooth_coat"}})",
       "another smooth_coat"},
      {R"("type": "cube", "emission": {"type": "ies"})", R"("ies")"},
  };
  SceneFolder folder;
  for (const auto& [keys, feature] : cases) {
    CHECK_THAT(folder.problems(fmt::format(R"({{"primitives": [{{{}}}]}})", keys)),
               ContainsSubstring(std::string(feature) + " is not supported"));
  }
}

TEST_CASE("Files that are too large are refused unread", "[formats]") {
  SceneFolder folder;
  const auto sparse = [&](const char* name, double bytes) {
    std::filesystem::resize_file(folder.write(name, ""), uintmax_t(bytes));
    return folder / name;
  };
  CHECK_THROWS_WITH(folder.load_file(sparse("a.json", 3e8)), ContainsSubstring("over the limit"));
  CHECK_THROWS_WITH(folder.load_file(sparse("a.obj", 2 * available_memory())),
                    ContainsSubstring("GB of memory"));
}

TEST_CASE("Advice is worked out only for the problems that are shown", "[formats]") {
  const Document document{"scene.json", Json("lamber")};
  Report report({});
  constexpr std::string_view kNames[] = {"lambert"};
  for (int i = 0; i < 100; ++i)
    Value(document, report).fail_with_suggestion(std::to_string(i), "lamber", kNames);
  CHECK_THROWS_WITH(report.throw_problems(), ContainsSubstring("99; did you mean"));
  CHECK(!report.shows_more());
}

TEST_CASE("A hundred thousand unknown names are all counted", "[formats]") {
  constexpr int kCount = 100'000;
  std::string bsdfs, primitives;
  for (int i = 0; i < kCount; ++i) {
    bsdfs += fmt::format(R"({}{{"name": "known {}", "type": "null"}})", i > 0 ? "," : "", i);
    primitives += fmt::format(R"({}{{"type": "disk", "bsdf": "unknown {}"}})", i > 0 ? "," : "", i);
  }
  CHECK_THAT(SceneFolder().problems(
                 fmt::format(R"({{"bsdfs": [{}], "primitives": [{}]}})", bsdfs, primitives)),
             ContainsSubstring("100000 problems"));
}

TEST_CASE("Materials that double or chain without end are stopped", "[formats]") {
  const bool doubles = GENERATE(true, false);
  std::string bsdfs = R"({"name": "0", "type": "lambert"})";
  const int count = doubles ? 40 : 20000;
  for (int i = 1; i <= count; ++i) {
    bsdfs += fmt::format(R"(, {{"name": "{}", "type": "mixed", "bsdf0": "{}", "bsdf1": "{}"}})", i,
                         i - 1, doubles ? i - 1 : 0);
  }
  CHECK_THAT(
      SceneFolder().problems(fmt::format(
          R"({{"bsdfs": [{}], "primitives": [{{"type": "quad", "bsdf": "{}"}}]}})", bsdfs, count)),
      ContainsSubstring("the limit of"));
}

TEST_CASE("Overrides reach keys and items and misspelt ones are wrong usage", "[formats]") {
  const std::string json = R"({"bsdfs": [{"name": "Material.001", "type": "lambert"}],
    "primitives": [{"type": "sphere", "bsdf": "Material.001"}]})";
  SceneFolder folder;
  const TestScene scene =
      folder.load(json, {"camera.resolution=[4,3]", "camera.resolution.1=2",
                         "bsdfs.Material.001.type=mirror", "primitives[0].transform.scale=5"});
  CHECK(scene.camera.width == 4);
  CHECK(scene.camera.height == 2);
  CHECK(scene.materials.at(0).kind == MaterialKind::mirror);
  CHECK(scene.spheres.at(0).radius == 5);

  const std::pair<const char*, const char*> cases[] = {
      {"camera.fvo=40", R"(--set camera.fvo: unknown key; did you mean "fov"?)"},
      {"camra.fov=40", R"(did you mean "camera"?)"},
      {"bsdfs.Materal.albedo=1", "Material.001"},
      {"primitives.1.bsdf=x", "no item 1"},
      {"primitives.0.type.x=1", "has no key"},
      {"camera.fov=wide", "expected a number"},
      {"camera.resolution=[4,", "parse error"},
      {"camera.fov", "PATH=VALUE"},
  };
  for (const auto& [assignment, message] : cases) {
    CHECK_THROWS_AS(folder.load(json, {assignment}), UsageError);
    CHECK_THAT(folder.problems(json, {assignment}), ContainsSubstring(message));
  }
}

TEST_CASE("delray check lists every problem or else sums up", "[formats]") {
  const SceneFolder folder;
  folder.write("bad.obj", "f 1 2 3\n");
  folder.write("bad.json", R"({"camera": {"fvo": 1},
    "renderer": {"spp": 0, "reconstruct": "l3", "blur": ["box:1", "bax:1"]},
    "primitives": [{"type": "mesh", "file": "bad.obj", "bsdf": "x"}, {"type": "skydome"}]})");
  const Outcome bad = folder.delray({"check", "bad.json"});
  CHECK(bad.status == 1);
  for (const char* part : {"7 problems", ":2: renderer.reconstruct", "blur[1]", "fvo", "spp",
                           "bad.obj:1", "no bsdf", "skydome"}) {
    CHECK_THAT(bad.err, ContainsSubstring(part));
  }
  folder.write("good.json", R"({"primitives": [{"type": "cube", "emission": 1}]})");
  const Outcome good = folder.delray({"check", "good.json"});
  CHECK(good.status == 0);
  CHECK_THAT(good.out, ContainsSubstring("12 triangles") && ContainsSubstring("1 area"));
  CHECK(folder.delray({"check", "good.json", "--set", "camera.fvo=1"}).status == 2);
}

// Holds one of the schema's objects against the loader.
class SchemaProbe {
 public:
  SchemaProbe(SceneFolder& folder, const Json& definitions, const Json& object)
      : folder_(folder),
        definitions_(definitions),
        properties_(*object.find("properties")),
        family_(object.key.substr(0, object.key.find('.'))) {
    if (const Json* type = properties_.find("type"); type && type->find("const"))
      least_.set("type", *type->find("const"));
    if (const Json* required = object.find("required")) {
      for (const Json& key : required->items) {
        if (key.text != "type")
          least_.set(key.text, properties_.find(key.text)->find("examples")->items[0]);
      }
    }
  }

  void check() {
    CHECK(folder_.problems(scene(least_)).empty());
    std::set<std::string> keys;
    for (const Json& property : properties_.items) {
      INFO(property.key);
      if (!property.find("deprecated")) keys.insert(property.key);
      check_property(property);
    }
    CHECK(keys == choices(problems_with(kNonsense, 1)));
  }

 private:
  static constexpr const char* kNonsense = "qqqqqqqqqqqqqqqqqqqq";

  static std::set<std::string> choices(const std::string& message) {
    std::set<std::string> names;
    for (size_t at = message.find("choices are:"); at != std::string::npos;) {
      at = message.find_first_of(":,", at);
      if (at == std::string::npos) break;
      at += 2;
      names.insert(message.substr(at, message.find(',', at) - at));
    }
    return names;
  }

  std::string scene(const Json& object) const {
    constexpr std::pair<const char*, const char*> kHosts[] = {
        {"", "@"},
        {"camera", R"({"camera": @})"},
        {"integrator", R"({"integrator": @})"},
        {"renderer", R"({"renderer": @})"},
        {"primitive", R"({"primitives": [@]})"},
        {"aperture", R"({"camera": {"type": "thinlens", "aperture": @}})"},
        {"transform", R"({"camera": {"transform": @}})"},
        {"medium", R"({"camera": {"medium": @}})"},
        {"bsdf", R"({"primitives": [{"type": "quad", "bsdf": @}]})"},
        {"texture", R"({"primitives": [{"type": "quad", "bsdf": {"type": "null", "albedo": @}}]})"},
        {"surface",
         R"({"primitives": [{"type": "mesh", "file": "mesh.obj", "materials": {"": @}}]})"}};
    for (const auto& [family, host] : kHosts) {
      std::string text = host;
      if (family_ == family) return text.replace(text.find('@'), 1, format_json(object));
    }
    throw Error("no scene holds a {}", family_);
  }

  std::string problems_with(const std::string& key, const Json& value) {
    Json object = least_;
    object.set(key, value);
    return folder_.problems(scene(object));
  }

  void check_property(const Json& property) {
    const auto takes = [&](const Json& value) {
      return problems_with(property.key, value).empty();
    };
    if (property.find("deprecated")) CHECK(takes(1));
    if (const Json* value = property.find("default")) CHECK(takes(*value));
    if (const Json* values = property.find("examples")) CHECK(takes(values->items[0]));
    if (const Json* low = property.find("minimum")) {
      CHECK(takes(*low));
      CHECK_FALSE(takes(low->number - 1));
    }
    if (const Json* high = property.find("maximum")) {
      CHECK((takes(*high) || property.key == "min_bounces"));
      CHECK_FALSE(takes(high->number + 1));
    }
    if (property.find("const") && least_.find("type")) {
      std::set<std::string> types;
      for (const Json& other : definitions_.items) {
        if (other.key.starts_with(family_ + '.'))
          types.insert(other.key.substr(family_.size() + 1));
      }
      CHECK(types == choices(problems_with("type", kNonsense)));
    }
    const Json* reference = property.find("$ref");
    const Json& rule =
        reference ? *definitions_.find(reference->text.substr(reference->text.rfind('/') + 1))
                  : property;
    if (const Json* values = rule.find("enum")) {
      std::set<std::string> names;
      for (const Json& value : values->items) names.insert(value.text);
      CHECK(names == choices(problems_with(property.key, kNonsense)));
    }
  }

  SceneFolder& folder_;
  const Json& definitions_;
  const Json& properties_;
  std::string family_;
  Json least_ = Json::object();
};

TEST_CASE("The schema has the loader's keys and names and ranges", "[formats]") {
  const Json schema = parse_json(read_file(DELRAY_SOURCE_DIR "/docs/scene.schema.json"), "schema");
  const Json& definitions = *schema.find("definitions");
  SceneFolder folder;
  folder.write("mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  folder.write_pfm("image.pfm", 1, {1});
  SchemaProbe(folder, definitions, schema).check();
  for (const Json& definition : definitions.items) {
    INFO(definition.key);
    if (definition.find("properties")) SchemaProbe(folder, definitions, definition).check();
  }
}

}  // namespace
}  // namespace delray::test
