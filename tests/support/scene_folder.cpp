#include "support/scene_folder.h"

#include "frame/image_output.h"

namespace delray::test {

TestScene SceneFolder::load_file(const std::filesystem::path& path,
                                 const std::vector<std::string>& overrides) {
  notes.clear();
  return load_scene({path}, overrides, [&](const std::string& note) { notes += note + '\n'; });
}

TestScene SceneFolder::load(const std::string& json, const std::vector<std::string>& overrides) {
  return load_file(write("scene.json", json), overrides);
}

TestScene SceneFolder::load_primitives(const std::string& primitives) {
  return load(R"({"camera": {"transform": {}}, "primitives": [)" + primitives + "]}");
}

TestScene SceneFolder::load_obj(const std::string& obj, const std::string& keys) {
  write("mesh.obj", obj);
  return load_primitives(R"({"type": "mesh", "file": "mesh.obj")" +
                         (keys.empty() ? "" : ", " + keys) + "}");
}

std::string SceneFolder::problems(const std::string& json,
                                  const std::vector<std::string>& overrides) {
  try {
    load(json, overrides);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

void SceneFolder::write_pfm(const std::string& name, int width,
                            const std::vector<float>& values) const {
  const int height = int(values.size()) / width;
  std::string bytes = fmt::format("Pf\n{} {}\n-1\n", width, height);
  for (int y = height - 1; y >= 0; --y) {
    bytes.append(reinterpret_cast<const char*>(&values[y * width]), width * sizeof(float));
  }
  write(name, bytes);
}

void SceneFolder::write_picture(const std::string& name, int width, int channels,
                                const std::vector<float>& values, int bits) const {
  Image image(width, int(values.size()) / (width * channels), channels);
  for (int i = 0; i < int(values.size()); ++i) {
    image.at(i % channels, i / channels % width, i / channels / width) = values[i];
  }
  std::filesystem::create_directories((*this / name).parent_path());
  write_png(*this / name, image, {.png_bits = bits});
}

Vec3f corner(const TestScene& scene, const Triangle& triangle, int which) {
  return scene.vertices.at(triangle.vertices[which]).position;
}

Vec3f area_vector(const TestScene& scene, const Triangle& triangle) {
  const Vec3f first = corner(scene, triangle, 0);
  return cross(corner(scene, triangle, 1) - first, corner(scene, triangle, 2) - first) * 0.5f;
}

float total_area(const TestScene& scene) {
  float area = 0;
  for (const Triangle& triangle : scene.triangles) area += length(area_vector(scene, triangle));
  return area;
}

const Material& material_of(const TestScene& scene, size_t triangle) {
  return scene.materials.at(scene.surfaces.at(scene.triangles.at(triangle).surface).material);
}

Vec3f emission_of(const TestScene& scene, int surface) {
  const int texture = scene.surfaces.at(surface).emission;
  return texture == kNone ? Vec3f{} : average(scene.textures.at(texture));
}

}  // namespace delray::test
