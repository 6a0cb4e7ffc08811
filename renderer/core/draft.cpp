#include "core/draft.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <map>
#include <thread>

#include "core/allowance.h"
#include "core/error.h"
#include "core/files.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kAnyone = 0666;
constexpr std::string_view kDraftEnding = ".part";

fs::path hidden_beside(const fs::path& file, std::string_view ending) {
  return file.parent_path() / fmt::format(".{}{}", file.filename().string(), ending);
}

// A process that is killed while it writes leaves its draft, which is as large as a frame.
void remove_drafts(const fs::path& file) {
  const fs::path start = hidden_beside(file, "").filename();
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(file.parent_path(), ignored)) {
    const fs::path stem = entry.path().stem();
    const std::string number = stem.extension().string();
    if (entry.path().extension() == kDraftEnding && stem.stem() == start &&
        number.find_first_not_of(".-0123456789") == std::string::npos) {
      fs::remove(entry.path(), ignored);
    }
  }
}

// Every holder locks the first byte of the lock file, and a job the second too.
flock byte_range(int first, int count) {
  flock range{};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  range.l_start = first;
  range.l_len = count;
  return range;
}

bool is_held_by_job(int descriptor) {
  flock range = byte_range(1, 1);
  return fcntl(descriptor, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

bool is_open_as(int descriptor, const fs::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino && opened.st_dev == named.st_dev;
}

// Some file systems can't sync, which is no failure of the write.
bool synced(int descriptor) {
  return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
}

}  // namespace

Target::Target(fs::path given) : name(std::move(given)) {
  // Such as /dev/stdout, which may be a link to a log.
  if (is_open_as(STDOUT_FILENO, name) || is_open_as(STDERR_FILENO, name)) {
    fail("delray's own messages go there");
  }
  std::error_code error;
  file = fs::weakly_canonical(fs::absolute(name, error), error);
  // That leaves a link whose file is not there yet.
  for (std::error_code absent; !error && fs::is_symlink(file, absent);) {
    file = fs::weakly_canonical(file.parent_path() / fs::read_symlink(file), error);
  }
  if (error) fail(error.message());
}

void Target::require_writable() const {
  std::error_code absent;
  const fs::file_status status = fs::status(name, absent);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status)) fail("it is not a regular file");
  // A rename would replace it all the same, and the superuser may write anything.
  constexpr auto kWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((status.permissions() & kWrite) == fs::perms::none || access(file.c_str(), W_OK) != 0) {
    fail("it is read-only");
  }
}

void Target::fail(std::string_view cause) const {
  throw Error("cannot write {}: {}", name.string(), cause);
}

WriteLock::WriteLock(const Target& target, Span span) : path_(hidden_beside(target.file, ".lock")) {
  while (true) {
    const bool was_there = access(path_.c_str(), F_OK) == 0;
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, kAnyone);
    if (descriptor_ < 0) target.fail(std::strerror(errno));
    // In a shared folder, another user must be able to take over from a killed job.
    if (!was_there) fchmod(descriptor_, kAnyone);

    flock range = byte_range(0, span == Span::whole_job ? 2 : 1);
    const bool taken = fcntl(descriptor_, F_OFD_SETLK, &range) == 0;
    // Some clusters' file systems have no locks.
    if (!taken && errno != EAGAIN && errno != EACCES) return;
    // The last holder may have removed the file after it was opened here.
    if (taken && is_open_as(descriptor_, path_)) {
      if (was_there) remove_drafts(target.file);
      return;
    }
    const bool in_use = !taken && is_held_by_job(descriptor_);
    ::close(descriptor_);
    if (in_use) target.fail("another run of delray is writing it");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

WriteLock::~WriteLock() {
  if (is_open_as(descriptor_, path_)) unlink(path_.c_str());
  ::close(descriptor_);
}

Draft::Draft(const Target& target) : target_(target) {
  struct stat old{};
  const bool replaces = stat(target.file.c_str(), &old) == 0;
  const fs::path usual = hidden_beside(target.file, fmt::format(".{}{}", getpid(), kDraftEnding));
  for (int number = 0; descriptor_ < 0; ++number) {
    path_ = numbered(usual, number);
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       replaces ? S_IRUSR | S_IWUSR : kAnyone);
    if (descriptor_ < 0 && errno != EEXIST) target.fail(std::strerror(errno));
  }
  // Without truncating, which would make ext4 flush the file a second time.
  stream_.open(path_, std::ios::binary | std::ios::in);
  // A private file stays private. Only the superuser can hand a file back to its owner.
  if (replaces) {
    std::ignore = fchown(descriptor_, geteuid() == 0 ? old.st_uid : uid_t(-1), old.st_gid);
    fchmod(descriptor_, old.st_mode & ACCESSPERMS);
  }
}

Draft::~Draft() {
  if (is_open_as(descriptor_, path_)) unlink(path_.c_str());
  ::close(descriptor_);
}

void Draft::close() {
  stream_.close();
  if (!stream_ || !synced(descriptor_)) target_.fail(std::strerror(errno));
}

void Draft::commit() {
  if (rename(path_.c_str(), target_.file.c_str()) != 0) target_.fail(std::strerror(errno));
  // The new name must outlast a power cut too, since a checkpoint may be removed next.
  const int folder = open(target_.file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  ::close(folder);
}

void require_room(const std::vector<PlannedFile>& files) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  struct Need {
    double bytes = 0, spare = 0;
  };
  std::map<dev_t, Need> disks;
  for (const PlannedFile& planned : files) {
    const Target target(planned.path);
    if (planned.bytes > double(limit.rlim_cur)) {
      target.fail(fmt::format("it takes about {}, and `ulimit -f` allows {}",
                              describe_bytes(planned.bytes),
                              describe_bytes(double(limit.rlim_cur))));
    }
    fs::path folder = target.file.parent_path();
    struct stat status{};
    while (stat(folder.c_str(), &status) != 0 && folder.has_relative_path()) {
      folder = folder.parent_path();
    }
    std::error_code error;
    const uintmax_t size = fs::file_size(target.file, error);
    const double old = error ? 0 : std::min(double(size), planned.bytes);
    // Files are replaced one at a time, and each draft lies beside the file that it replaces.
    Need& need = disks[status.st_dev];
    need.bytes += planned.bytes - old;
    need.spare = std::max(need.spare, planned.rewritten ? planned.bytes : old);
    const fs::space_info space = fs::space(folder, error);
    // Some network file systems report no size at all.
    if (error || space.capacity == 0 || need.bytes + need.spare <= double(space.available))
      continue;
    target.fail(fmt::format("the outputs need about {} of free space, and the disk has {}",
                            describe_bytes(need.bytes + need.spare),
                            describe_bytes(double(space.available))));
  }
}

}  // namespace delray
