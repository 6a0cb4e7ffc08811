#include "study/figure_files.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "core/files.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

std::string first_line_for(std::string_view script) {
  return fmt::format("# delray keeps this file once it is edited. Digest: {}\n", digest(script));
}

bool is_unedited(std::string_view text) {
  return text.starts_with(first_line_for(text.substr(text.find('\n') + 1)));
}

// No shell takes part, and a user's own gnuplot settings are left out.
void run_gnuplot(const fs::path& folder, const fs::path& script) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::array<std::string, 3> words = {"gnuplot", "--default-settings", fs::absolute(script)};
  const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data()};
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw Error("cannot run gnuplot: {}", std::strerror(failure));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) throw Error("gnuplot failed on {}", script.string());
}

}  // namespace

FigureFiles::FigureFiles(fs::path folder, std::string name, const std::string& script,
                         const Guard& guard)
    : folder_(std::move(folder)), name_(std::move(name)), guard_(guard) {
  if (!script.empty()) text_ = first_line_for(script) + script;
  for (int number = 0; fs::exists(script_file_ = numbered(folder_ / (name_ + ".gp"), number));
       ++number) {
    const std::string old = read_file(script_file_);
    if (old == script || is_unedited(old)) break;
    has_edit_ = true;
    edit_is_current_ |= old.contains(digest(script));
  }
}

std::string FigureFiles::save_script() const {
  text_.empty() ? guard_.remove(script_file_) : guard_.write_text(script_file_, text_);
  if (!has_edit_ || edit_is_current_) return {};
  return fmt::format(
      "{}.gp may have been edited, so it stays, but it holds earlier results. {}", name_,
      text_.empty() ? "These give no such figure."
                    : "The figure is drawn from " + script_file_.filename().string() + ".");
}

std::string FigureFiles::draw() const {
  const fs::path svg = folder_ / (name_ + ".svg");
  if (edit_is_current_ && fs::exists(svg)) return read_file(svg);
  const std::array files = {svg, folder_ / (name_ + ".pdf")};
  // Figures of earlier results go, even if no new ones can be drawn.
  for (const fs::path& file : files) guard_.remove(file);
  if (text_.empty()) return {};
  run_gnuplot(folder_, script_file_);
  return read_file(svg);
}

}  // namespace delray
