// A program of another project, which renders a scene and blurs it.

#include <blur/blur.h>
#include <core/threads.h>
#include <pipeline/machine.h>
#include <pipeline/render.h>

int main(int /*argc*/, char** argv) {
  delray::RenderOptions options;
  options.scene = argv[1];
  options.samples = {0, 4};
  delray::with_threads(delray::default_threads(), [&] {
    delray::Frame frame = delray::render(options, {}).frame;
    delray::blur_frame(frame, delray::parse_blur("stack:3"));
    delray::write_output(argv[2], frame);
  });
}
