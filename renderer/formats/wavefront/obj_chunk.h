#pragma once

// Reads one chunk of an OBJ file, knowing of the others only how much they hold.

#include "formats/wavefront/obj_lists.h"
#include "formats/wavefront/vertex_colors.h"

namespace delray {

// By the statements' first words, and without parsing a number.
ObjCounts count_elements(std::string_view chunk);

// What a chunk holds beside the elements that it puts into the lists.
struct ObjChunk {
  // A face may come before its vertices, so indices are checked at the end.
  struct HighestIndex {
    int32_t index = kNone;
    int64_t line = 0;
  };
  struct Note {
    std::string_view text;  // lasts as long as the program
    int64_t line;
  };

  // A run's material and group count the `usemtl` and `s` statements before it in this chunk.
  std::vector<FaceRun> faces;
  std::vector<std::string> materials, groups;
  std::vector<std::string> material_libraries;
  VertexColors colors;  // from the chunk's first vertex
  HighestIndex highest_position, highest_uv, highest_normal;
  std::vector<Note> notes;  // the first of each text
};

// `before` counts the earlier chunks, and so says where this one's elements go.
ObjChunk read_chunk(std::string_view chunk, const std::string& source, const ObjCounts& before,
                    ObjLists& lists);

}  // namespace delray
