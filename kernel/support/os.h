#pragma once

// Every operating-system call that the kernel makes.

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace orrery::support {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// A hint that fresh memory, aligned to `huge_page_bytes`, will be read at random.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// A hint that the calling thread's timed waits should not be rounded up to save power.
void prefer_punctual_wakeups();

/// Replaces a file so that a crash or a full disk leaves either the old bytes or the new ones.
/// It follows a symbolic link and keeps the file's permissions.
absl::Status replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Reads a regular file, refusing one larger than `max_bytes`. A missing file is `NotFound`.
absl::StatusOr<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes);

}  // namespace orrery::support
