#include "formats/tungsten/read_materials.h"

#include <algorithm>

#include "formats/tungsten/read_media.h"
#include "formats/tungsten/read_texture.h"
#include "scene/metals.h"
#include "shading/bsdfs/conductor.h"
#include "shading/bsdfs/sheet.h"

namespace delray {
namespace {

using enum MaterialKind;

constexpr Range kFraction{0, 1};
constexpr Range kIor{0.01, 100};
constexpr Range kRoughness{0, 100};

MetalIndex<float> index_of(const Metal& metal) { return {metal.eta, metal.k}; }
const Metal& copper() { return *std::ranges::find(metals(), "Cu", &Metal::name); }

// One bsdf as it is read. Each function takes a group of keys.
struct Keys {
  Keys& roughness(float fallback) {
    m.roughness = reader.texture(fields["roughness"], Texels::average, kRoughness, fallback);
    return *this;
  }

  Keys& facets(float fallback) {
    constexpr std::string_view kNames[] = {"ggx", "beckmann"};  // as Distribution
    m.distribution = Distribution(fields["distribution"].choice(kNames, {"phong"}).value_or(0));
    return roughness(fallback);
  }

  void metal() {
    constexpr Range kIndex{-1e4, 1e4};  // reducing a spectrum to RGB can give negative values
    const Value eta = fields["eta"], k = fields["k"], name = fields["material"];
    m.parameters = MetalIndex<float>{Vec3f::from(eta.vector(Vec3d::from(copper().eta), kIndex)),
                                     Vec3f::from(k.vector(Vec3d::from(copper().k), kIndex))};
    if (!name) return;
    if (eta || k) name.note("a named metal takes the place of eta and k");
    std::vector<std::string_view> names;
    for (const Metal& metal : metals()) names.push_back(metal.name);
    if (const auto found = name.choice(names)) m.parameters = index_of(metals()[*found]);
  }

  void layer(float ior) {
    m.ior = float(fields["ior"].number(ior, kIor));
    m.absorption = fields["sigma_a"].color(0) * float(fields["thickness"].number(1, kNonNegative));
  }

  void glass() {
    m.ior = float(fields["ior"].number(1.5, kIor));
    m.refracts = fields["enable_refraction"].flag(true);
  }

  void sheet() {
    m.ior = float(fields["ior"].number(1.5, kIor));
    m.parameters = SheetParameters<float>{fields["enable_interference"].flag(false)};
    m.absorption = fields["sigma_a"].color(0);
    m.roughness = reader.texture(fields["thickness"], Texels::average, kNonNegative, 0.5f);
  }

  void coat() {
    layer(1.3f);
    if (const Value substrate = fields["substrate"]) {
      m.first = reader.material(substrate);
      return;
    }
    Material metal;
    metal.kind = rough_conductor;
    metal.parameters = index_of(copper());
    metal.roughness = reader.texture({}, Texels::average, kRoughness, 0.1f);
    m.first = reader.add(metal);
  }

  void mixture() {
    m.first = reader.material(fields.required("bsdf0"));
    m.second = reader.material(fields.required("bsdf1"));
    m.ratio = reader.texture(fields["ratio"], Texels::average, kFraction, 0.5f);
  }

  // A mixture of its base and a hole, with its alpha as the ratio.
  void transparency() {
    Material hole;
    hole.kind = forward;
    m.albedo = kNone;  // the format gives it no effect
    m.first = reader.material(fields["base"]);
    m.second = reader.add(hole);
    m.ratio = reader.texture(fields["alpha"], Texels::opacity, kFraction, 1);
  }

  Fields& fields;
  MaterialReader& reader;
  Material& m;
};

struct BsdfType {
  std::string_view name;
  MaterialKind kind;
  void (*read)(Keys keys) = [](Keys) {};
};

constexpr BsdfType kTypes[] = {
    {"lambert", lambert},
    {"oren_nayar", oren_nayar, [](Keys keys) { keys.roughness(1); }},
    {"mirror", mirror},
    {"conductor", conductor, [](Keys keys) { keys.metal(); }},
    {"rough_conductor", rough_conductor, [](Keys keys) { keys.facets(0.1f).metal(); }},
    {"dielectric", dielectric, [](Keys keys) { keys.glass(); }},
    {"rough_dielectric", rough_dielectric, [](Keys keys) { keys.facets(0.1f).glass(); }},
    {"plastic", plastic, [](Keys keys) { keys.layer(1.5f); }},
    {"rough_plastic", rough_plastic, [](Keys keys) { keys.facets(0.02f).layer(1.5f); }},
    {"thinsheet", thinsheet, [](Keys keys) { keys.sheet(); }},
    {"forward", forward},
    {"null", null},
    {"smooth_coat", smooth_coat, [](Keys keys) { keys.coat(); }},
    {"mixed", mixed, [](Keys keys) { keys.mixture(); }},
    {"transparency", mixed, [](Keys keys) { keys.transparency(); }},
};

constexpr auto kTypeNames = [] {
  std::array<std::string_view, std::size(kTypes)> names;
  std::ranges::transform(kTypes, names.begin(), &BsdfType::name);
  return names;
}();

}  // namespace

MaterialReader::MaterialReader(Fields& root, SceneBuilder& builder)
    : builder_(builder),
      bsdfs_(root["bsdfs"], "bsdf", [this](const Value& v) { return read_bsdf(Fields(v)); }),
      media_(define_media(root["media"], [this](Vec3f v) { return builder_.add_medium(v); })) {}

int MaterialReader::material(const Value& reference) {
  const int index = bsdfs_.resolve(reference);
  if (index != kNone) return index;
  if (white_ == kNone) white_ = add({});
  return white_;
}

void MaterialReader::check_unused() {
  builder_.check_unused([&] {
    bsdfs_.read_unused();
    media_.read_unused();
  });
}

int MaterialReader::read_bsdf(Fields fields) {
  const auto type = fields.required("type").choice(
      kTypeNames,
      {"phong", "rough_coat", "diffuse_transmission", "hair", "lambertian_fiber", "rough_wire"});
  if (!type) return kNone;
  fields["name"].text();
  Material material;
  material.kind = kTypes[*type].kind;
  if (const Value albedo = fields["albedo"]) {
    const bool is_model = material.kind < smooth_coat;
    material.albedo = builder_.add_texture(
        read_texture(albedo, Texels::color, kNonNegative, builder_.assets, is_model));
  }
  if (const Value bump = fields["bump"]) {
    Texture heights = read_texture(bump, Texels::height, {}, builder_.assets);
    if (heights.kind == TextureKind::bitmap)
      material.bump = builder_.add_texture(std::move(heights));
  }
  kTypes[*type].read({fields, *this, material});
  fields.accept_of_other_types({"roughness", "distribution", "eta", "k", "material", "ior",
                                "enable_refraction", "thickness", "sigma_a",
                                "enable_interference"});
  fields.finish();
  return builder_.add_material(material, fields.self().place());
}

int MaterialReader::texture(const Value& value, Texels texels, Range range, float fallback) {
  return builder_.add_texture(value ? read_texture(value, texels, range, builder_.assets)
                                    : constant_texture(Vec3f::all(fallback)));
}

}  // namespace delray
