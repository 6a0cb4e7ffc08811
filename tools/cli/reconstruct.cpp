#include <memory>

#include "commands.h"
#include "pipeline/options.h"
#include "pipeline/reconstruct_files.h"

namespace delray {

Work declare_reconstruct(CLI::App& app) {
  const auto request = std::make_shared<ReconstructRequest>();
  app.add_option("frame", request->frame, "A frame EXR from render or merge");
  app.add_option("-o,--output", request->outputs, "File to write: .exr, .png or .pfm; may repeat")
      ->type_name("FILE")
      ->required()
      ->allow_extra_args(false);
  app.add_option("--method,--reconstruct", request->method,
                 "See below (default: " + default_reconstruction() + ", or " +
                     default_reconstruction(false) + " without gradients)");
  app.add_option("--prior", request->prior, "Short for the method's setting prior=NAME")
      ->type_name("NAME");
  app.add_flag("--intermediates", request->intermediates,
               "Add the method's intermediate images to the EXR, as layers named stage_*");
  app.add_option_function<std::string>(
         "--layers",
         [request](const std::string& name) {
           request->layers = name == "all" ? Layers::all : Layers::color;
         },
         "What an EXR holds (default: all)")
      ->transform(CLI::IsMember({"all", "color"}, CLI::ignore_case));
  app.add_flag("--restart", request->restart, kRestartHelp);
  const CLI::Option* quiet = app.add_flag("--quiet")->description("Print only warnings and errors");

  const std::string group = "Separate buffers, as EXR or PFM files, in place of the frame's";
  for (const Layer& layer : kLayerTable) {
    if (!layer.is_buffer()) continue;
    const std::string option = buffer_option(layer);
    app.add_option(option, request->buffers[option], layer.buffer_help)
        ->type_name("FILE")
        ->group(group);
  }
  app.add_option("--spp", request->spp, "Samples per pixel behind the buffers")
      ->check(CLI::PositiveNumber)
      ->group(group);
  app.footer(reconstruction_help());
  return [request, quiet] {
    const Frame frame = reconstruct_files(*request, print_message);
    if (quiet->count() == 0) {
      print_message(fmt::format("{} took {:.3f} s", frame.reconstruction,
                                frame.seconds.reconstruct.value_or(0)));
    }
    return 0;
  };
}

}  // namespace delray
