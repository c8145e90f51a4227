#include "formats/orx_config.h"

#include <absl/strings/ascii.h>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "formats/encoding.h"
#include "formats/ini_lines.h"
#include "orrery/kind.h"
#include "support/text.h"

namespace orrery::formats {
namespace {

using support::cat;
using support::quote;

std::string lower(std::string_view text) { return absl::AsciiStrToLower(support::view(text)); }

absl::Status too_long(std::string_view what, const IniLine& line) {
  return absl::InvalidArgumentError(
      cat("the ", what, " on line ", line.number, " is longer than ", max_name_bytes, " bytes"));
}

/// Takes the lines of a value in double quotes, which may hold anything but another quote.
std::optional<std::string> take_block(std::span<const IniLine>& lines) {
  const IniLine& first = lines.front();
  std::string_view text =
      first.text.substr(static_cast<std::size_t>(first.value.data() - first.text.data()) + 1);
  std::string value;
  while (text.find('"') == std::string_view::npos) {
    if (lines.size() == 1) return std::nullopt;
    value.append(text).append("\n");
    lines = lines.subspan(1);
    text = lines.front().text;
  }
  return value.append(text.substr(0, text.find('"')));
}

/// Takes the lines of a list, which goes on while a line ends with `#`.
std::string take_list(std::span<const IniLine>& lines) {
  std::string value(lines.front().value);
  while (value.ends_with('#') && !value.ends_with("##") && lines.size() > 1 &&
         lines[1].sort != IniLine::Sort::section && lines[1].sort != IniLine::Sort::pair) {
    lines = lines.subspan(1);
    const std::string_view text = lines.front().text;
    value.append(trim(text.substr(0, text.find(';'))));
  }
  return value;
}

}  // namespace

absl::StatusOr<OrxConfig> OrxConfig::parse(std::string_view content) {
  OrxConfig config;
  Section* section = nullptr;
  const std::vector<IniLine> all = split_ini(content);
  for (std::span<const IniLine> lines = all; !lines.empty(); lines = lines.subspan(1)) {
    const IniLine& line = lines.front();
    if (line.sort == IniLine::Sort::section) {
      if (line.name.size() > max_name_bytes) return too_long("heading", line);
      section = &config.open(line.name);
    }
    if (line.sort != IniLine::Sort::pair) continue;
    // Two quotes at the start stand for one, and open nothing.
    const bool block = line.value.starts_with('"') && !line.value.starts_with("\"\"");
    std::optional<std::string> value = block ? take_block(lines) : take_list(lines);
    if (!value) {
      return absl::InvalidArgumentError(cat("the quote that opens the value of ", quote(line.name),
                                            " on line ", line.number, " is never closed"));
    }
    if (trim(*value).starts_with('@') && value->size() > max_name_bytes) {
      return too_long("reference", line);
    }
    if (section != nullptr) section->values[lower(line.name)] = trim(*value);
  }
  for (const auto& [name, each] : config.sections_) {
    const auto spelling = config.spellings_.find(lower(each.parent));
    if (each.parent.empty() || spelling == config.spellings_.end()) continue;
    config.sections_[config.sections_.contains(each.parent) ? each.parent : spelling->second]
        .inherited_from = true;
  }
  return config;
}

OrxConfig::Section& OrxConfig::open(std::string_view heading) {
  const std::size_t at = heading.find('@');
  const std::string name(trim(heading.substr(0, at)));
  spellings_.emplace(lower(name), name);
  Section& section = sections_[name];
  if (at != std::string_view::npos) {
    // "[Name@@]" says that it has no parent.
    const std::string_view parent = trim(heading.substr(at + 1));
    section.parent = parent == "@" ? "" : parent;
  }
  return section;
}

const OrxConfig::Section* OrxConfig::section_named(std::string_view name) const {
  if (const auto exact = sections_.find(name); exact != sections_.end()) return &exact->second;
  const auto spelling = spellings_.find(lower(name));
  return spelling == spellings_.end() ? nullptr : &sections_.at(spelling->second);
}

bool OrxConfig::has(std::string_view section, std::string_view key) const {
  const std::string wanted = lower(key);
  const Section* current = section_named(section);
  // One step further than `find` goes, so that it is `find` that reports too long a chain.
  for (int depth = 0; current != nullptr && depth <= max_depth + 1; ++depth) {
    if (current->values.contains(wanted)) return true;
    current = current->parent.empty() ? nullptr : section_named(current->parent);
  }
  return false;
}

absl::StatusOr<std::optional<std::string_view>> OrxConfig::find(std::string_view section,
                                                                std::string_view key) const {
  bool referred = false;
  for (int depth = 0; depth <= max_depth; ++depth) {
    const Section* const current = section_named(section);
    if (current == nullptr) {
      return absl::InvalidArgumentError(cat("the file has no section ", quote(section)));
    }
    const auto found = current->values.find(lower(key));
    if (found == current->values.end() && current->parent.empty()) {
      if (!referred) return std::nullopt;
      return absl::InvalidArgumentError(cat(quote(section), " has no key ", quote(key)));
    }
    if (found == current->values.end()) {
      section = current->parent;
      continue;
    }
    if (!found->second.starts_with('@')) return found->second;
    // "@Section" means the same key there, "@Section.Key" another, and "@.Key" one here.
    const std::string_view target = std::string_view(found->second).substr(1);
    const std::size_t dot = target.find('.');
    if (dot != 0) section = target.substr(0, dot);
    if (dot != std::string_view::npos) key = target.substr(dot + 1);
    referred = true;
  }
  return absl::InvalidArgumentError(
      cat("its parents and references form a cycle, or are more than ", max_depth, " deep"));
}

}  // namespace orrery::formats
