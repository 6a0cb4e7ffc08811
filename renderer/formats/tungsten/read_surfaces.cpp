#include "formats/tungsten/read_surfaces.h"

#include <algorithm>

#include "formats/tungsten/read_texture.h"
#include "formats/wavefront/translate_mtl.h"

namespace delray {
namespace {

using Kind = Json::Kind;

// The member of `entries` for each of the mesh's materials, where there is one.
std::vector<Value> match_names(const Value& entries, const Mesh& mesh) {
  std::vector<Value> matched(mesh.material_names.size());
  if (!entries) return matched;
  // Compared as JSON writes them, since an OBJ's names need not be UTF-8.
  std::multimap<std::string, size_t> numbers;
  for (const std::string& name : mesh.material_names) {
    numbers.emplace(canonical_json(name), numbers.size());
  }
  const std::vector<std::string_view> names(mesh.material_names.begin(), mesh.material_names.end());
  for (const Value& entry : entries.members()) {
    const std::string& name = entry.json().key;
    const auto [first, last] = numbers.equal_range(canonical_json(name));
    for (auto at = first; at != last; ++at) {
      if (!matched[at->second] || name == names[at->second]) matched[at->second] = entry;
    }
    if (first == last && mesh.is_loaded) {
      entry.fail_with_suggestion("the mesh has no material of this name", name, names);
    }
  }
  return matched;
}

}  // namespace

void SurfaceReader::read_emission(const Value& emission, Surface& surface) {
  if (!emission) return;
  surface.emission =
      builder_.add_texture(read_texture(emission, Texels::color, kNonNegative, builder_.assets));
}

void SurfaceReader::read_media(Fields& fields, Surface& surface) {
  if (const Value medium = fields["int_medium"]) surface.interior = materials_.medium(medium);
  if (const Value medium = fields["ext_medium"]) surface.exterior = materials_.medium(medium);
}

std::vector<int> SurfaceReader::read_mesh_surfaces(const Value& primitive, const Mesh& mesh,
                                                   const Surface& base) {
  const Value bsdf = primitive.member("bsdf");
  std::vector<int> given;
  if (bsdf.is(Kind::array)) {
    for (const Value& item : bsdf.items()) given.push_back(materials_.material(item));
  } else if (bsdf) {
    given.push_back(materials_.material(bsdf));
  }
  const std::vector<Value> entries = match_names(primitive.member("materials"), mesh);
  const bool has_own_look = !mesh.material_libraries.empty() || !mesh.colors.empty();

  std::vector<int> surfaces;
  for (size_t i = 0; i < std::max({entries.size(), given.size(), size_t(1)}); ++i) {
    Surface surface = base;
    surface.material = given.empty() ? kNone : given[std::min(i, given.size() - 1)];
    if (i < entries.size() && entries[i]) read_entry(entries[i], surface);
    if (surface.material == kNone && i < entries.size() && has_own_look) {
      const Surface& own = mtl_surface(primitive.member("file"), mesh, i);
      surface.material = own.material;
      if (surface.emission == kNone) surface.emission = own.emission;
    }
    if (surface.material == kNone) surface.material = materials_.material({});
    surfaces.push_back(builder_.add_surface(surface));
  }
  return surfaces;
}

// A bsdf, its name, or an object with the keys that a primitive has for its surface.
void SurfaceReader::read_entry(const Value& entry, Surface& surface) {
  if (!entry.is(Kind::object) || entry.member("type")) {
    surface.material = materials_.material(entry);
    return;
  }
  Fields fields(entry);
  if (const Value bsdf = fields["bsdf"]) surface.material = materials_.material(bsdf);
  read_emission(fields["emission"], surface);
  read_media(fields, surface);
  fields.finish();
}

const Surface& SurfaceReader::mtl_surface(const Value& file, const Mesh& mesh, size_t material) {
  const auto [found, is_new] = mtls_.try_emplace(&mesh);
  Mtl& mtl = found->second;
  if (is_new) {
    const std::filesystem::path path = file.file().value();
    mtl.document = {path, Json::array(), &finder_};
    try {
      mtl.document.root.items =
          translate_mtl(mesh, path, path.parent_path(), finder_,
                        [&](const std::string& text) { builder_.report.note(text); });
    } catch (const Error& error) {
      file.fail(error.what());
    }
    builder_.assets.absorb(canonical_json(mtl.document.root));
    mtl.looks = Value(mtl.document, builder_.report).items();
  }
  const auto [surface, is_unread] = mtl.surfaces.try_emplace(material);
  if (is_unread && material < mtl.looks.size()) read_entry(mtl.looks[material], surface->second);
  return surface->second;
}

}  // namespace delray
