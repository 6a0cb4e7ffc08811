#pragma once

#include <fmt/core.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

namespace delray {

// Any failure that a user can cause. The message names the file and the place in it.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// A wrong option or option value: exit status 2 rather than 1.
class UsageError : public Error {
 public:
  using Error::Error;
};

// Library code never prints; it hands the front end whatever the user should be told.
using Notify = std::function<void(const std::string&)>;

}  // namespace delray
