#include "blur/blur.h"

#include <memory>

#include "commands.h"
#include "pipeline/blur_file.h"

namespace delray {

Work declare_blur(CLI::App& app) {
  struct Arguments {
    std::string input;
    std::vector<std::string> specs, outputs;
  };
  const auto arguments = std::make_shared<Arguments>();
  app.add_option("image", arguments->input, "An EXR, PFM, HDR, PNG, JPEG or TGA file")->required();
  app.add_option("--blur", arguments->specs, "The blur; may repeat")
      ->type_name("SPEC")
      ->allow_extra_args(false)
      ->required();
  app.add_option("-o,--output", arguments->outputs, "An .exr, .png or .pfm file; may repeat")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->required();
  app.footer("SPEC is " + blur_help());
  return [arguments] {
    blur_file(arguments->input, arguments->specs,
              {arguments->outputs.begin(), arguments->outputs.end()});
    return 0;
  };
}

}  // namespace delray
