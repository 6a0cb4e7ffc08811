#include "frame/guard.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include "core/files.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// 0 if there is no such file.
uint64_t inode_of(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

}  // namespace

void Guard::add_input(const fs::path& path) { add(path, false); }
void Guard::add_updated_input(const fs::path& path) { add(path, true); }

void Guard::add(const fs::path& path, bool updated) {
  if (path.empty()) return;
  if (const Input* known = find_input(path); known != nullptr && !known->updated) return;
  const uint64_t inode = inode_of(path);
  // In front of its equals, so that the stricter of two entries is found.
  inputs_.emplace_hint(inputs_.lower_bound(inode), inode, Input{fs::absolute(path), updated});
}

std::vector<fs::path> Guard::inputs() const {
  std::vector<fs::path> paths;
  for (const auto& [inode, input] : inputs_) {
    if (!input.updated) paths.push_back(input.path);
  }
  return paths;
}

const Guard::Input* Guard::find_input(const fs::path& path) const {
  for (auto [entry, end] = inputs_.equal_range(inode_of(path)); entry != end; ++entry) {
    if (same_file(entry->second.path, path)) return &entry->second;
  }
  return nullptr;
}

void Guard::claim(const fs::path& path) {
  const Target target(path);
  if (claims_.contains(target.file)) return;
  target.require_writable();
  auto held = std::make_unique<WriteLock>(target, WriteLock::Span::whole_job);
  const Draft trial(target);
  claims_[target.file] = std::move(held);
}

std::unique_ptr<WriteLock> Guard::lock(const Target& target) const {
  target.require_writable();
  if (claims_.contains(target.file)) return nullptr;
  return std::make_unique<WriteLock>(target, WriteLock::Span::one_write);
}

void Guard::check(const fs::path& path, const Holding& successor) const {
  const Target target(path);
  const auto held = lock(target);
  require_no_loss(target, holding_of(target.file), successor);
}

void Guard::write(const fs::path& path, const std::function<void(std::ofstream&)>& fill) const {
  const Target target(path);
  const auto held = lock(target);
  Draft draft(target);
  fill(draft.stream());
  draft.close();
  // Judged by what was really written, so that no caller can get it wrong.
  if (fs::exists(target.file)) make_way(target, holding_of(draft.path()));
  draft.commit();
}

void Guard::write_text(const fs::path& path, std::string_view text) const {
  write(path, [&](std::ofstream& stream) { stream << text; });
}

void Guard::remove(const fs::path& path, const Holding& successor) const {
  if (!fs::exists(path)) return;
  const Target target(path);
  const auto held = lock(target);
  make_way(target, successor);
  fs::remove(target.file);
}

void Guard::set_aside(const fs::path& path, std::string_view reason) const {
  const Target target(path);
  const auto held = lock(target);
  if (is_input(path)) require_no_loss(target, holding_of(target.file), {});
  move_aside(target, reason);
}

void Guard::require_no_loss(const Target& target, const Holding& old,
                            const Holding& successor) const {
  const std::string name = target.name.string();
  const bool kept = successor.keeps_samples_of(old);
  if (const Input* input = find_input(target.file); input != nullptr && !(input->updated && kept)) {
    throw UsageError("{} is an input, which this would replace{}: choose another name", name,
                     input->updated ? " with less than it holds" : "");
  }
  if (kept || restart_) return;
  const int64_t spp = old.header.spp();
  if (old.is_reference()) {
    throw Error(
        "{} holds {} reference of {} spp, which this would lose: choose another name, or discard "
        "it with --restart",
        name, old.header.unfinished ? "an unfinished" : "a", spp);
  }
  if (old.is_checkpoint()) {
    throw Error(
        "{} holds an unfinished render of {} spp, which this would lose: choose another name, "
        "continue it with render --resume, or discard it with --restart",
        name, spp);
  }
}

void Guard::make_way(const Target& target, const Holding& successor) const {
  const Holding old = holding_of(target.file);
  require_no_loss(target, old, successor);
  // A frame that was resumed, merged or reconstructed again carries the old one's time with it.
  const bool continues = successor.keeps_samples_of(old) &&
                         successor.header.render_seconds() >= 0.999 * old.header.render_seconds();
  if (!old.is_long() || continues) return;
  move_aside(target, old.only_copy ? "may be all that is left of a reference or a long render"
                                   : fmt::format("holds {:.0f} s of tracing, at {} spp",
                                                 old.header.render_seconds(), old.header.spp()));
}

void Guard::move_aside(const Target& target, std::string_view reason) const {
  const fs::path aside = unused_name(target.file);
  std::error_code error;
  fs::rename(target.file, aside, error);
  if (error) target.fail(fmt::format("it {}, and cannot be moved: {}", reason, error.message()));
  if (!notify_) return;
  const fs::path shown =
      fs::is_symlink(target.name) ? aside : target.name.parent_path() / aside.filename();
  notify_(fmt::format("{} {}, so it is moved to {}", target.name.string(), reason, shown.string()));
}

bool Attempts::make(const std::function<void()>& write) {
  try {
    write();
    return true;
  } catch (const std::bad_alloc&) {
    failures_.emplace_back("there is too little memory to write an output");
  } catch (const std::runtime_error& error) {
    failures_.emplace_back(error.what());
  }
  return false;
}

void Attempts::throw_failures(const std::string& outcome) const {
  if (!failed()) return;
  throw Error("{}{}{}", fmt::join(failures_, "\n  "), outcome.empty() ? "" : "\n  ", outcome);
}

}  // namespace delray
