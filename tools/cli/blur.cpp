#include "blur/blur.h"

#include <memory>

#include "commands.h"
#include "pipeline/blur_file.h"
#include "pipeline/options.h"

namespace delray {

Work declare_blur(CLI::App& app) {
  const auto request = std::make_shared<BlurRequest>();
  app.add_option("image", request->input, "An EXR, PFM, HDR, PNG, JPEG or TGA file")->required();
  app.add_option("--blur", request->specs, "The blur; may repeat")
      ->type_name("SPEC")
      ->allow_extra_args(false)
      ->required();
  app.add_option("-o,--output", request->outputs, "An .exr, .png or .pfm file; may repeat")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->required();
  app.add_flag("--restart", request->restart, kRestartHelp);
  app.footer("SPEC is " + blur_help());
  return [request] {
    blur_file(*request, print_message);
    return 0;
  };
}

}  // namespace delray
