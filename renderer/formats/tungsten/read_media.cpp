#include "formats/tungsten/read_media.h"

#include "shading/material.h"

namespace delray {
namespace {

std::optional<Vec3f> read_medium(Fields fields) {
  constexpr std::string_view kMedia[] = {"homogeneous"};
  if (!fields.required("type").choice(kMedia, {"atmosphere", "exponential", "voxel"})) return {};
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
  const Vec3f absorption = fields["sigma_a"].color(0) * density;
  // These matter only where light scatters.
  fields.accept({"phase_function"});
  fields.accept_retired({"phase_g"});
  fields.accept_numbers({"max_bounces"});
  fields.finish();
  return absorption;
}

}  // namespace

Definitions define_media(const Value& list, std::function<int(Vec3f)> add) {
  return {list, "medium", [add = std::move(add)](const Value& value) {
            const std::optional<Vec3f> absorption = read_medium(Fields(value));
            return absorption ? add(*absorption) : kNone;
          }};
}

}  // namespace delray
