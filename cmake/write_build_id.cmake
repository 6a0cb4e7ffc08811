# Defines the function of pipeline/build_id.h in OUTPUT, from the contents of the files in SOURCES.
set(digests)
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 id "${digests}")
string(SUBSTRING ${id} 0 16 id)
file(WRITE ${OUTPUT} "namespace delray {\nconst char* build_id() { return \"${id}\"; }\n}\n")
