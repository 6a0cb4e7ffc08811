#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <string>

namespace delray {

// A command declares its options on `app` and returns the work to do once they are parsed. The
// work returns the exit status, and runs with the threads that --threads asks for.
using Work = std::function<int()>;

Work declare_render(CLI::App& app);
Work declare_check(CLI::App& app);
Work declare_reconstruct(CLI::App& app);
Work declare_init(CLI::App& app);
Work declare_blur(CLI::App& app);
Work declare_reference(CLI::App& app);
Work declare_merge(CLI::App& app);
Work declare_compare(CLI::App& app);
Work declare_study(CLI::App& app);

// A line for the user, on standard error.
void print_message(const std::string& message);

}  // namespace delray
