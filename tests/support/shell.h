#pragma once

#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <string>

namespace orrery::test {

struct Finished {
  /// The exit status, or -1 if the command did not exit.
  int status = -1;
  /// Standard output and standard error together.
  std::string output;
};

inline Finished shell(const std::string& command) {
  Finished finished;
  // NOLINTNEXTLINE(bugprone-command-processor): that is its job
  std::FILE* const pipe = ::popen(("(" + command + ") 2>&1").c_str(), "r");
  if (pipe == nullptr) return finished;
  std::array<char, 4096> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), pipe)) {
    finished.output.append(buffer.data(), count);
  }
  const int status = ::pclose(pipe);
  if (WIFEXITED(status)) finished.status = WEXITSTATUS(status);
  return finished;
}

}  // namespace orrery::test
