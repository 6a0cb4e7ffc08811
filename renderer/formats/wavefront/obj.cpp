// Reads an OBJ file's chunks in parallel, and joins them as if they had been read in turn.

#include <algorithm>
#include <exception>
#include <map>
#include <set>

#include "core/allowance.h"
#include "core/error.h"
#include "core/threads.h"
#include "formats/common/format_table.h"
#include "formats/wavefront/obj_chunk.h"
#include "formats/wavefront/wavefront.h"
#include "scene/report.h"

namespace delray {
namespace {

constexpr size_t kChunkBytes = 1 << 20;

// What precedes each chunk, and then the whole.
std::vector<ObjCounts> running_counts(const std::vector<std::string_view>& texts) {
  std::vector<ObjCounts> counts(texts.size() + 1);
  parallel_for(int(texts.size()), [&](int i) { counts[i + 1] = count_elements(texts[i]); });
  for (size_t i = 1; i < counts.size(); ++i) {
    for (const auto member : {&ObjCounts::lines, &ObjCounts::positions, &ObjCounts::uvs,
                              &ObjCounts::normals, &ObjCounts::corners}) {
      counts[i].*member += counts[i - 1].*member;
    }
  }
  return counts;
}

// The lists, and the mesh.
double bytes_to_read(const ObjCounts& counts) {
  constexpr size_t kNumbering = 40, kSmoothing = sizeof(Vec3d),
                   kHalfTriangle = sizeof(Triangle) / 2;
  const size_t vertices = std::max({counts.positions, counts.uvs, counts.normals});
  const size_t indices = 1 + (counts.uvs > 0) + (counts.normals > 0);
  return double(counts.positions * sizeof(Vec3d) + counts.uvs * sizeof(Vec2f) +
                counts.normals * sizeof(Vec3f) +
                vertices * (sizeof(Mesh::Vertex) + kNumbering + kSmoothing) +
                counts.corners * (indices * sizeof(int32_t) + kHalfTriangle));
}

// Throws the file's first error, whichever thread meets one first.
std::vector<ObjChunk> read_chunks(const std::vector<std::string_view>& texts,
                                  const std::string& source, const std::vector<ObjCounts>& before,
                                  ObjLists& lists) {
  std::vector<ObjChunk> chunks(texts.size());
  std::vector<std::exception_ptr> errors(texts.size());
  parallel_for(int(texts.size()), [&](int i) {
    try {
      chunks[i] = read_chunk(texts[i], source, before[i], lists);
    } catch (const Error&) {
      errors[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return chunks;
}

void check_indices(const std::vector<ObjChunk>& chunks, const ObjLists& lists,
                   const std::string& source) {
  const auto check = [&](ObjChunk::HighestIndex ObjChunk::* member, size_t count,
                         const char* what) {
    ObjChunk::HighestIndex highest;
    for (const ObjChunk& chunk : chunks) {
      if ((chunk.*member).index > highest.index) highest = chunk.*member;
    }
    if (highest.index < int64_t(count)) return;
    fail_at({source, highest.line},
            fmt::format("a face uses {} {}, but the file has {}", what, highest.index + 1, count));
  };
  check(&ObjChunk::highest_position, lists.positions.size(), "vertex");
  if (!lists.uvs.empty()) check(&ObjChunk::highest_uv, lists.uvs.size(), "texture coordinate");
  if (!lists.normals.empty()) check(&ObjChunk::highest_normal, lists.normals.size(), "normal");
}

// Numbers the materials and smoothing groups in order of first use. Each holds on into the next
// chunk.
void join_faces(std::vector<ObjChunk>& chunks, ObjLists& lists) {
  std::map<std::string, int32_t> materials, groups{{"", 0}, {"0", 0}, {"off", 0}};
  std::string last_material, last_group;
  for (ObjChunk& chunk : chunks) {
    for (FaceRun& run : chunk.faces) {
      const std::string& name =
          run.material == 0 ? last_material : chunk.materials[run.material - 1];
      const auto [material, is_new] = materials.try_emplace(name, materials.size());
      if (is_new) lists.material_names.push_back(name);
      run.material = material->second;
      const std::string& group = run.group == 0 ? last_group : chunk.groups[run.group - 1];
      run.group = groups.try_emplace(group, groups.size()).first->second;
    }
    if (!chunk.materials.empty()) last_material = chunk.materials.back();
    if (!chunk.groups.empty()) last_group = chunk.groups.back();
    lists.faces.push_back(std::move(chunk.faces));
    lists.material_libraries.append_range(chunk.material_libraries);
  }
}

// Says each thing once, at its first line.
void join_notes(const std::vector<ObjChunk>& chunks, const std::string& source, ObjLists& lists) {
  std::set<std::string_view> said;
  for (const ObjChunk& chunk : chunks) {
    for (const auto& [text, line] : chunk.notes) {
      if (!said.insert(text).second) continue;
      lists.notes.push_back(located({source, line}, std::string(text)));
    }
  }
}

}  // namespace

ObjLists read_obj_lists(std::string_view text, const std::string& source, size_t chunk_bytes) {
  const std::vector<std::string_view> texts = split_into_chunks(text, source, chunk_bytes);
  const std::vector<ObjCounts> before = running_counts(texts);
  require_memory(bytes_to_read(before.back()), "reading " + source);
  ObjLists lists(before.back());
  std::vector<ObjChunk> chunks = read_chunks(texts, source, before, lists);
  check_indices(chunks, lists, source);
  join_faces(chunks, lists);
  join_notes(chunks, source, lists);

  VertexColors colors;
  for (size_t i = 0; i < chunks.size(); ++i) {
    colors.append(std::move(chunks[i].colors), before[i].positions);
  }
  lists.colors = colors.finish(lists.positions.size(), text);
  lists.color_notes = std::move(colors.notes);
  return lists;
}

Mesh parse_obj(std::string_view text, const std::string& source) {
  return mesh_of(read_obj_lists(text, source, kChunkBytes), source);
}

}  // namespace delray
