#include <absl/strings/str_split.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "formats/encoding.h"
#include "formats/file.h"
#include "formats/number.h"
#include "formats/orx_config.h"
#include "orrery/formats.h"

namespace orrery {
namespace {

using formats::million;
using formats::OrxConfig;
using formats::same_name;
using support::cat;
using support::quote;
using Clocks = std::map<std::string, FrameClockOptions>;

// The four modifiers need far less. It bounds the work when many clocks inherit one list.
constexpr std::size_t max_value_bytes = 256;

absl::StatusOr<std::optional<std::string_view>> find(const OrxConfig& config,
                                                     std::string_view section,
                                                     std::string_view key) {
  absl::StatusOr<std::optional<std::string_view>> value = config.find(section, key);
  if (!value.ok()) return support::with_context(key, value.status());
  if (value->value_or("").size() <= max_value_bytes) return value;
  return absl::InvalidArgumentError(cat(key, " is longer than ", max_value_bytes, " bytes"));
}

absl::StatusOr<Rate> frequency_of(std::optional<std::string_view> text,
                                  const ClockFileOptions& options) {
  if (!text || same_name(*text, "display")) {
    if (options.display) return *options.display;
    return absl::InvalidArgumentError(cat("Frequency is ", text ? "'display'" : "missing",
                                          ", and the program gave no display rate to use instead"));
  }
  const std::optional<formats::Decimal> hertz = formats::parse_decimal(*text);
  if (hertz && hertz->millionths > 0) return Rate(hertz->millionths, million);
  return absl::InvalidArgumentError(
      cat("Frequency is ", quote(*text), ", but must be a number above 0"));
}

absl::Status apply_modifier(std::string_view item, FrameClockOptions& clock) {
  const std::size_t split = std::min(item.find_first_of(" \t+-.0123456789"), item.size());
  const std::string_view name = formats::trim(item.substr(0, split));
  const std::optional<formats::Decimal> number =
      formats::parse_decimal(formats::trim(item.substr(split)));
  const auto refuse = [&](std::string_view why) {
    return absl::InvalidArgumentError(cat("ModifierList has ", quote(item), ", but ", why));
  };
  if (!number) return refuse("each item must be a name and a number, as 'multiply 4'");

  // Zero turns a modifier off, and a negative fixed step is the period.
  const std::int64_t value = number->millionths;
  const std::optional<Duration> length =
      value > 0 ? std::optional<Duration>(Time(value)) : std::nullopt;
  if (same_name(name, "fixed")) {
    clock.step = length;
  } else if (value < 0) {
    return refuse("only 'fixed' can be negative");
  } else if (same_name(name, "multiply")) {
    clock.stretch = value == 0 ? Rate() : Rate(value, million);
  } else if (same_name(name, "maxed")) {
    clock.max_step = length;
  } else if (!same_name(name, "average")) {  // Equal steps are their own average.
    return refuse("the modifiers are fixed, multiply, maxed and average");
  }
  return absl::OkStatus();
}

absl::StatusOr<FrameClockOptions> read_clock(const OrxConfig& config, const std::string& name,
                                             const ClockFileOptions& options) {
  const absl::StatusOr<std::optional<std::string_view>> text = find(config, name, "Frequency");
  if (!text.ok()) return text.status();
  const absl::StatusOr<Rate> frequency = frequency_of(*text, options);
  if (!frequency.ok()) return frequency.status();
  FrameClockOptions clock{.name = name, .frequency = *frequency};
  if (const absl::Status status = clock.check(); !status.ok()) {
    return support::with_context("Frequency", status);
  }

  const absl::StatusOr<std::optional<std::string_view>> list = find(config, name, "ModifierList");
  if (!list.ok()) return list.status();
  const std::string items(list->value_or(""));
  absl::Status status;
  for (const absl::string_view piece : absl::StrSplit(items, '#')) {
    const std::string_view item = formats::trim({piece.data(), piece.size()});
    if (!item.empty()) status.Update(apply_modifier(item, clock));
  }
  status.Update(support::with_context("ModifierList", clock.check()));
  if (!status.ok()) return status;
  return clock;
}

}  // namespace

absl::StatusOr<Clocks> parse_clock_ini(std::string_view bytes, const ClockFileOptions& options) {
  absl::StatusOr<formats::Text> text = formats::decode(bytes, max_ini_bytes);
  if (!text.ok()) return text.status();
  const absl::StatusOr<OrxConfig> config =
      OrxConfig::parse(formats::to_utf8(std::move(text->content)));
  if (!config.ok()) return config.status();

  Clocks clocks;
  for (const auto& [name, section] : config->sections()) {
    // A section that only lends its modifiers to others needs no frequency.
    if (!config->has(name, "Frequency") &&
        (section.inherited_from || !config->has(name, "ModifierList"))) {
      continue;
    }
    absl::StatusOr<FrameClockOptions> clock = read_clock(*config, name, options);
    if (!clock.ok()) return support::with_context("clock " + quote(name), clock.status());
    clocks.emplace(name, *std::move(clock));
  }
  return clocks;
}

absl::StatusOr<Clocks> load_clock_ini(const std::filesystem::path& path,
                                      const ClockFileOptions& options) {
  return formats::parse_file(
      path, max_ini_bytes, [&](std::string_view bytes) { return parse_clock_ini(bytes, options); });
}

}  // namespace orrery
