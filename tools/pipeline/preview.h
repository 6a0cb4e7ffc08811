#pragma once

#include <string>

#include "core/error.h"
#include "frame/frame.h"

namespace delray {

// Sends frames to the tev viewer on this machine. Whatever the viewer does, nothing here throws or
// waits for long.
class Preview {
 public:
  Preview(std::string name, int port, Notify notify);
  ~Preview() { hang_up(); }
  Preview(const Preview&) = delete;
  Preview& operator=(const Preview&) = delete;

  // Whether a viewer listens. One that is started late, or again, is found.
  bool connect();
  // Sends the final image and the raw layers.
  void show(const Frame& frame);

 private:
  void hang_up();
  bool send(const std::string& packet);

  std::string name_;
  int port_;
  Notify notify_;
  int socket_ = -1;
  bool created_ = false, told_ = false, stalled_ = false;
};

}  // namespace delray
