// A tev packet is its own length in four bytes, a type byte, and fields: little-endian numbers, and
// strings that end in a zero byte.

#include "pipeline/preview.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <vector>

#include "core/stopwatch.h"
#include "frame/named_images.h"

namespace delray {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr char kCreateImage = 4, kUpdateImageV3 = 6;
constexpr int kPacketPixels = 1 << 18;
constexpr double kPatienceSeconds = 2;  // for one packet

template <class Number>
std::string bytes_of(const Number* values, size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(Number)};
}

template <class Number>
std::string numbers(std::initializer_list<Number> values) {
  return bytes_of(values.begin(), values.size());
}

std::string packet(char type, bool grab_focus, const std::string& image, const std::string& rest) {
  const std::string head = std::string{type, char(grab_focus)} + image + '\0';
  return numbers({uint32_t(4 + head.size() + rest.size())}) + head + rest;
}

struct Channel {
  std::string name;  // with its zero byte
  const Image* image;
  int index;
};

std::vector<Channel> channels_of(const Frame& frame) {
  std::vector<Channel> channels;
  for (const Layer& layer : kLayerTable) {
    if (layer.origin == Layer::Origin::error_bars) continue;
    const Image& image = frame.*layer.image;
    for (int c = 0; c < image.channels(); ++c) {
      channels.push_back({name_of(layer).channel(c) + '\0', &image, c});
    }
  }
  return channels;
}

// Channel count, name, rectangle, the channel's offset and stride among the values, and the values.
std::string update_fields(const Channel& channel, int top, int rows) {
  const int width = channel.image->width();
  std::string fields =
      numbers({1}) + channel.name + numbers({0, top, width, rows}) + numbers<int64_t>({0, 1});
  for (int y = top; y < top + rows; ++y) {
    fields += bytes_of(channel.image->row(channel.index, y), width);
  }
  return fields;
}

bool becomes_writable(int socket, double seconds) {
  pollfd wanted{socket, POLLOUT, 0};
  return seconds > 0 && poll(&wanted, 1, int(1000 * seconds)) != 0;
}

}  // namespace

Preview::Preview(std::string name, int port, Notify notify)
    : name_(std::move(name)), port_(port), notify_(std::move(notify)) {}

void Preview::hang_up() {
  if (socket_ >= 0) close(socket_);
  socket_ = -1;
  created_ = false;
}

bool Preview::connect() {
  if (socket_ >= 0 || stalled_) return !stalled_;
  socket_ = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port_);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(address);
  // Only a socket that has connected has a peer.
  if ((::connect(socket_, general, size) == 0 || errno == EINPROGRESS) &&
      becomes_writable(socket_, 0.02) && getpeername(socket_, general, &size) == 0) {
    return true;
  }
  hang_up();
  if (!std::exchange(told_, true)) {
    notify_(fmt::format("tev is not listening on port {}; the preview starts when it is", port_));
  }
  return false;
}

bool Preview::send(const std::string& packet) {
  const Stopwatch watch;
  for (std::string_view left = packet; !left.empty();) {
    if (!becomes_writable(socket_, kPatienceSeconds - watch.seconds())) {
      stalled_ = true;
      notify_("tev has stopped reading, so the preview is off");
    }
    const ssize_t sent = stalled_ ? 0 : ::send(socket_, left.data(), left.size(), MSG_NOSIGNAL);
    if (stalled_ || (sent < 0 && errno != EAGAIN && errno != EINTR)) {
      hang_up();
      return false;
    }
    left.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

void Preview::show(const Frame& frame) {
  if (!connect()) return;
  const std::vector<Channel> channels = channels_of(frame);
  const int width = frame.window.width, height = frame.window.height;
  if (!created_) {
    std::string fields = numbers({width, height, int(channels.size())});
    for (const Channel& channel : channels) fields += channel.name;
    if (!send(packet(kCreateImage, true, name_, fields))) return;
    created_ = true;
  }
  const int rows = kPacketPixels / width;
  for (const Channel& channel : channels) {
    for (int top = 0; top < height; top += rows) {
      const std::string fields = update_fields(channel, top, std::min(rows, height - top));
      if (!send(packet(kUpdateImageV3, false, name_, fields))) return;
    }
  }
}

}  // namespace delray
