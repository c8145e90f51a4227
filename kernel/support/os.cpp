#include "support/os.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

namespace orrery::support {
namespace {

namespace fs = std::filesystem;

class File {
 public:
  File(const fs::path& path, int flags) : fd_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  File(File&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  File& operator=(File&&) = delete;
  ~File() {
    if (fd_ >= 0) ::close(fd_);
  }

  [[nodiscard]] int fd() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

absl::Status failure(const fs::path& path, std::string_view action) {
  const int code = errno;
  return {absl::ErrnoToStatusCode(code),
          absl::StrCat(path.string(), ": cannot ", std::string(action), ": ",
                       std::generic_category().message(code))};
}

// The draft has one fixed name, so crashes leave at most one behind. The lock makes writers take
// turns; whoever waited may find that the file it locked has since been renamed, and starts again.
absl::StatusOr<File> lock_draft(const fs::path& draft) {
  while (true) {
    File file(draft, O_WRONLY | O_CREAT | O_NOFOLLOW);
    if (!file) return failure(draft, "create");
    if (::flock(file.fd(), LOCK_EX) != 0) {
      if (errno == EINTR) continue;
      return failure(draft, "lock");
    }
    struct stat locked{};
    struct stat named{};
    if (::fstat(file.fd(), &locked) != 0) return failure(draft, "inspect");
    if (::stat(draft.c_str(), &named) == 0 && named.st_ino == locked.st_ino) return file;
  }
}

absl::Status fill_draft(const File& file, const fs::path& target, std::string_view bytes) {
  if (::ftruncate(file.fd(), 0) != 0) return failure(target, "write");
  struct stat old{};
  if (::stat(target.c_str(), &old) == 0) {
    if (!S_ISREG(old.st_mode)) {
      return absl::FailedPreconditionError(target.string() + ": is not a regular file");
    }
    // Some file systems have no permissions to keep, which is no reason to lose the save.
    static_cast<void>(::fchmod(file.fd(), old.st_mode & 0777U));
  }
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.fd(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return failure(target, "write");
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return ::fsync(file.fd()) == 0 ? absl::OkStatus() : failure(target, "flush");
}

// A rename is durable only once its directory is.
absl::Status flush_directory_of(const fs::path& path) {
  const File directory(path.has_parent_path() ? path.parent_path() : ".", O_RDONLY | O_DIRECTORY);
  if (directory && (::fsync(directory.fd()) == 0 || errno == EINVAL)) return absl::OkStatus();
  return failure(path, "flush its directory");
}

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  ::madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

void prefer_punctual_wakeups() {
#if defined(__linux__)
  ::prctl(PR_SET_TIMERSLACK, 1UL);
#endif
}

absl::Status replace_file(const fs::path& path, std::string_view bytes) {
  if (!path.has_filename()) {
    return absl::InvalidArgumentError("'" + path.string() + "' does not name a file");
  }
  std::error_code error;
  fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
  if (target.empty()) target = path;
  const fs::path draft = target.string() + ".tmp";

  const absl::StatusOr<File> file = lock_draft(draft);
  if (!file.ok()) return file.status();
  absl::Status status = fill_draft(*file, target, bytes);
  if (status.ok() && ::rename(draft.c_str(), target.c_str()) != 0) {
    status = failure(target, "replace");
  }
  if (status.ok()) return flush_directory_of(target);
  ::unlink(draft.c_str());
  return status;
}

absl::StatusOr<std::string> read_file(const fs::path& path, std::size_t max_bytes) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const File file(path, O_RDONLY | O_NONBLOCK);
  struct stat facts{};
  if (!file || ::fstat(file.fd(), &facts) != 0) return failure(path, "open");
  if (!S_ISREG(facts.st_mode)) {
    return absl::FailedPreconditionError(path.string() + ": is not a regular file");
  }
  if (std::cmp_greater(facts.st_size, max_bytes)) {
    return absl::ResourceExhaustedError(absl::StrCat(path.string(), ": has ", facts.st_size,
                                                     " bytes, but the limit is ", max_bytes));
  }
  std::string bytes(static_cast<std::size_t>(facts.st_size), '\0');
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t got = ::read(file.fd(), &bytes[done], bytes.size() - done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) return failure(path, "read");
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  bytes.resize(done);
  return bytes;
}

}  // namespace orrery::support
