#pragma once

#include <string>
#include <vector>

#include "scene/assets.h"
#include "scene/blueprint.h"

namespace delray {

// What every reader, and any program, makes a scene with. It knows no file format.
//
// A function that returns a number gives the index by which later ones name the thing. Where a
// thing is wrong, that is reported at its place, and reading goes on.
class SceneBuilder {
 public:
  explicit SceneBuilder(Report& problems) : report(problems), assets(problems) {}

  int add_texture(Texture texture);
  // Its parts must have been added. Returns kNone if they are too many.
  int add_material(const Material& material, const Place& place);
  int add_medium(Vec3f absorption);
  int add_object(std::string name);
  int add_surface(const Surface& surface);

  // Its surfaces may be set, or its mesh replaced, until the reader returns.
  int add_mesh(Placement placement);
  Placement& mesh(int index) { return blueprint_.meshes[index]; }
  // A shape without area is left out, with a note.
  void add_sphere(const Place& place, const Transform& axes, double radius, const Surface& surface);
  void add_disk(const Place& place, const Transform& axes, double radius, const Surface& surface);

  void add_point(PointPlacement point) { blueprint_.points.push_back(std::move(point)); }
  void add_sky(const Sky& sky);
  void add_sun(const Sun& sun) { blueprint_.suns.push_back(sun); }
  // See Blueprint::fallback_sky.
  void light_if_dark(const Place& place) { blueprint_.fallback_sky = place; }
  void set_paths(const PathSettings& paths) { blueprint_.paths = paths; }

  // See spread_power. A mesh has Placement::power instead, since its area is not known yet.
  void spread(int texture, double measure, const Place& place);

  // Runs `read` only to find mistakes of form. The textures, materials and media that it adds are
  // dropped.
  void check_unused(const std::function<void()>& read);

  const Looks& looks() const { return blueprint_; }
  // Loads what is still requested. Throws Error if an index names nothing.
  Blueprint finish();

  Report& report;
  Assets assets;

 private:
  struct Makeup {
    int parts = 1;
    bool has_coat = false;
  };

  void add_round(RoundPlacement round, const Surface& surface, std::vector<RoundPlacement>& shapes);

  Blueprint blueprint_;
  std::vector<Makeup> makeups_;  // of the materials
};

}  // namespace delray
