#include "scene/read_materials.h"

#include <algorithm>

#include "scene/metals.h"
#include "scene/read_texture.h"

namespace delray {
namespace {

using enum MaterialKind;

// As MaterialKind, then the one type that has no kind of its own.
constexpr auto kTypes = [] {
  std::array<std::string_view, kMaterialTypes.size() + 1> names;
  std::ranges::transform(kMaterialTypes, names.begin(), &MaterialType::name);
  names.back() = "transparency";
  return names;
}();

constexpr Range kFraction{0, 1};
constexpr Range kIor{0.01, 100};
constexpr Range kRoughness{0, 100};

void set_metal(const Metal& metal, Material& material) {
  material.eta = metal.eta;
  material.k = metal.k;
}

const Metal& copper() { return *std::ranges::find(metals(), "Cu", &Metal::name); }

void read_metal(Fields& fields, Material& material) {
  constexpr Range kIndex{-1e4, 1e4};  // reducing a spectrum to RGB can give negative values
  const Value eta = fields["eta"], k = fields["k"], name = fields["material"];
  material.eta = Vec3f::from(eta.vector(Vec3d::from(copper().eta), kIndex));
  material.k = Vec3f::from(k.vector(Vec3d::from(copper().k), kIndex));
  if (!name) return;
  if (eta || k) name.note("a named metal takes the place of eta and k");
  std::vector<std::string_view> names;
  for (const Metal& metal : metals()) names.push_back(metal.name);
  if (const auto found = name.choice(names)) set_metal(metals()[*found], material);
}

void read_layer(Fields& fields, Material& material, float ior) {
  material.ior = float(fields["ior"].number(ior, kIor));
  material.absorption =
      fields["sigma_a"].color(0) * float(fields["thickness"].number(1, kNonNegative));
}

Material of_kind(MaterialKind kind) {
  Material material;
  material.kind = kind;
  return material;
}

}  // namespace

MaterialReader::MaterialReader(Fields& root, Scene& scene, Assets& assets)
    : scene_(scene),
      assets_(assets),
      bsdfs_(root["bsdfs"], "bsdf", [this](const Value& v) { return read_bsdf(Fields(v)); }),
      media_(root["media"], "medium", [this](const Value& v) { return read_medium(Fields(v)); }) {}

int MaterialReader::material(const Value& reference) {
  const int index = bsdfs_.resolve(reference);
  if (index != kNone) return index;
  if (white_ == kNone) white_ = add({});
  return white_;
}

void MaterialReader::check_unused(Report& report) {
  const size_t materials = scene_.materials.size(), textures = scene_.textures.size();
  const size_t media = scene_.media.size();
  report.unused_part = true;
  bsdfs_.read_unused();
  media_.read_unused();
  report.unused_part = false;
  scene_.materials.resize(materials);
  scene_.textures.resize(textures);
  scene_.media.resize(media);
}

int MaterialReader::read_bsdf(Fields fields) {
  const auto type = fields.required("type").choice(
      kTypes,
      {"phong", "rough_coat", "diffuse_transmission", "hair", "lambertian_fiber", "rough_wire"});
  if (!type) return kNone;
  fields["name"].text();
  Material material;
  if (const Value albedo = fields["albedo"]) {
    const bool is_model = *type < size_t(smooth_coat);
    material.albedo =
        add_texture(scene_, read_texture(albedo, Texels::color, kNonNegative, assets_, is_model));
  }
  if (const Value bump = fields["bump"]) {
    Texture heights = read_texture(bump, Texels::height, {}, assets_);
    if (heights.kind == TextureKind::bitmap)
      material.bump = add_texture(scene_, std::move(heights));
  }
  if (kTypes[*type] == "transparency") {
    read_transparency(fields, material);
  } else {
    material.kind = MaterialKind(*type);
    read_parameters(fields, material);
  }
  fields.accept_of_other_types({"roughness", "distribution", "eta", "k", "material", "ior",
                                "enable_refraction", "thickness", "sigma_a",
                                "enable_interference"});
  fields.finish();

  if (material.kind == smooth_coat && makeups_[material.first].has_coat) {
    fields.self().refuse("a smooth_coat over another smooth_coat");
  }
  const int index = add(material);
  if (makeups_[index].parts <= limits::kMaterialParts) return index;
  fields.self().fail(
      fmt::format("made of more than the limit of {} bsdfs", limits::kMaterialParts));
  return kNone;
}

void MaterialReader::read_parameters(Fields& fields, Material& m) {
  const MaterialType& type = type_of(m.kind);
  if (type.is(kFaceted)) {
    constexpr std::string_view kNames[] = {"ggx", "beckmann"};  // as Distribution
    m.distribution = Distribution(fields["distribution"].choice(kNames, {"phong"}).value_or(0));
  }
  if (type.is(kRough)) {
    m.roughness = texture(fields["roughness"], Texels::average, kRoughness, type.roughness);
  }
  if (type.is(kMetal)) read_metal(fields, m);
  if (type.is(kLayered)) read_layer(fields, m, 1.5f);
  if (type.is(kRefractive)) {
    m.ior = float(fields["ior"].number(1.5, kIor));
    m.refracts = fields["enable_refraction"].flag(true);
  }
  if (type.is(kSheet)) {
    m.ior = float(fields["ior"].number(1.5, kIor));
    m.interference = fields["enable_interference"].flag(false);
    m.absorption = fields["sigma_a"].color(0);
    m.roughness = texture(fields["thickness"], Texels::average, kNonNegative, 0.5f);
  }
  if (m.kind == smooth_coat) {
    read_layer(fields, m, 1.3f);
    if (const Value substrate = fields["substrate"]) {
      m.first = material(substrate);
    } else {
      Material metal = of_kind(rough_conductor);
      set_metal(copper(), metal);
      metal.roughness = texture({}, Texels::average, kRoughness, 0.1f);
      m.first = add(metal);
    }
  } else if (m.kind == mixed) {
    m.first = material(fields.required("bsdf0"));
    m.second = material(fields.required("bsdf1"));
    m.ratio = texture(fields["ratio"], Texels::average, kFraction, 0.5f);
  }
}

void MaterialReader::read_transparency(Fields& fields, Material& m) {
  m.kind = mixed;
  m.albedo = kNone;  // the format gives it no effect
  m.first = material(fields["base"]);
  m.second = add(of_kind(forward));
  m.ratio = texture(fields["alpha"], Texels::opacity, kFraction, 1);
}

int MaterialReader::read_medium(Fields fields) {
  constexpr std::string_view kMedia[] = {"homogeneous"};
  if (!fields.required("type").choice(kMedia, {"atmosphere", "exponential", "voxel"})) return kNone;
  fields["name"].text();
  const auto density = float(fields["density"].number(1, kNonNegative));
  if (mean(fields["sigma_s"].color(0)) * density > 0) {
    fields["sigma_s"].refuse("a scattering medium");
  }
  if (const Value law = fields["transmittance"]) {
    const Value name = law.is(Json::Kind::object) ? law.member("type") : law;
    if (!name.spells("exponential")) {
      law.refuse(fmt::format("the transmittance \"{}\"", name.text()));
    }
  }
  scene_.media.push_back(fields["sigma_a"].color(0) * density);
  // These matter only where light scatters.
  fields.accept({"phase_function"});
  fields.accept_retired({"phase_g"});
  fields.accept_numbers({"max_bounces"});
  fields.finish();
  return int(scene_.media.size()) - 1;
}

int MaterialReader::texture(const Value& value, Texels texels, Range range, float fallback) {
  return add_texture(scene_, value ? read_texture(value, texels, range, assets_)
                                   : constant_texture(Vec3f::all(fallback)));
}

int MaterialReader::add(const Material& material) {
  Makeup makeup{1, material.kind == smooth_coat};
  for (const int part : {material.first, material.second}) {
    if (part == kNone) continue;
    makeup.parts += makeups_[part].parts;
    makeup.has_coat |= makeups_[part].has_coat;
  }
  makeups_.push_back(makeup);
  scene_.materials.push_back(material);
  return int(scene_.materials.size()) - 1;
}

}  // namespace delray
