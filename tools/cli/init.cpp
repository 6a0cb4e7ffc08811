#include <fmt/core.h>

#include <memory>

#include "commands.h"
#include "formats/model/read_model.h"
#include "frame/guard.h"

namespace delray {

Work declare_init(CLI::App& app) {
  struct Options {
    std::string model, output;
  };
  const auto options = std::make_shared<Options>();
  app.add_option("model", options->model, "An OBJ model")->required();
  app.add_option("-o,--output", options->output, "The scene to write (default: MODEL.json, here)");
  return [options] {
    namespace fs = std::filesystem;
    const fs::path model = options->model;
    fs::path output = options->output;
    if (output.empty()) output = model.filename().replace_extension(".json");
    if (fs::exists(output)) {
      throw Error("{} exists already; remove it, or name another file with -o", output.string());
    }
    const std::string scene = describe_model(model, output.parent_path(), print_message);
    Guard().write_text(output, scene);
    fmt::print("{}\n", output.string());
    return 0;
  };
}

}  // namespace delray
