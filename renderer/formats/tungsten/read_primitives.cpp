#include "formats/tungsten/read_primitives.h"

#include "formats/tungsten/primitives/primitive.h"
#include "formats/tungsten/read_transform.h"

namespace delray {
namespace {

#define DELRAY_NAME(name, type) #name,
constexpr std::string_view kNames[] = {DELRAY_PRIMITIVES(DELRAY_NAME)};
#define DELRAY_TYPE(name, type) &primitives::type,
constexpr std::array kTypes = {DELRAY_PRIMITIVES(DELRAY_TYPE)};

void read_primitive(Fields fields, PrimitiveContext& context, std::vector<Primitive>& primitives) {
  const auto type = fields.required("type").choice(
      kNames, {"skydome", "curves", "cylinder", "instances", "minecraft_map"});
  if (!type) return;
  Primitive& p = primitives.emplace_back();
  p.value = fields.self();
  p.type = kTypes[*type];
  p.transform = read_transform(fields["transform"]);
  p.surface.object = context.builder.add_object(fields["name"].text(p.value.path()));

  const Value power = fields["power"];
  if (power && fields["emission"]) power.note("it takes the place of emission");
  p.is_power = bool(power);
  context.surfaces.read_emission(power ? power : fields["emission"], p.surface);
  context.surfaces.read_media(fields, p.surface);
  fields.accept({"emission"});
  fields.accept_retired({"bsdf"});  // of a light without a surface
  p.type->read(fields, p, context);
  if (const Value bump = p.value.member("bump")) {
    bump.note("it has no effect here; a bump belongs to the bsdf");
  }
  fields.accept_retired({"bump", "bump_strength"});
  fields.finish();
}

}  // namespace

Pivots find_pivots(const Value& primitives) {
  Pivots pivots;
  for (const Value& primitive : primitives.items()) {
    const Value name = primitive.member("name");
    if (name) pivots.emplace(name.text(), read_transform(primitive.member("transform")));
  }
  return pivots;
}

void read_primitives(const Value& list, const Pivots& pivots, MaterialReader& materials,
                     Reading& reading) {
  SceneBuilder& builder = reading.builder;
  PrimitiveContext context{pivots, materials, builder, {materials, builder, reading.finder}};
  std::vector<Primitive> primitives;
  for (const Value& item : list.items()) read_primitive(Fields(item), context, primitives);
  for (const auto step : {&PrimitiveType::complete, &PrimitiveType::finish}) {
    builder.assets.load();
    for (const Primitive& primitive : primitives) {
      if (const auto run = primitive.type->*step) run(primitive, context);
    }
  }
}

}  // namespace delray
