#pragma once

#include <filesystem>
#include <string>

#include "frame/guard.h"

namespace delray {

// A figure's script, NAME.gp, and the NAME.svg and NAME.pdf that gnuplot draws from it. Users edit
// the scripts, so each starts with a digest of the rest, and one that no longer matches is left
// alone.
class FigureFiles {
 public:
  // `script` is empty if the figure has nothing to show.
  FigureFiles(std::filesystem::path folder, std::string name, const std::string& script,
              const Guard& guard);

  // Writes the script, under a numbered name if need be. Returns a note if an edited one is out of
  // date.
  std::string save_script() const;
  // Returns the SVG, or nothing if there is no figure. What an edited script drew of the same
  // results stays. Throws if gnuplot fails.
  std::string draw() const;

 private:
  std::filesystem::path folder_;
  std::string name_;
  const Guard& guard_;
  std::string text_;
  std::filesystem::path script_file_;
  bool has_edit_ = false, edit_is_current_ = false;
};

}  // namespace delray
