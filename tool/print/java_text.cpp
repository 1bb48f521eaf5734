#include "tool/print/java_text.h"

#include <array>
#include <charconv>
#include <cmath>

#include <absl/strings/str_cat.h>
#include <absl/time/civil_time.h>

namespace jfrview {
namespace {

constexpr int64_t kNanosPerSecond = 1'000'000'000;

template <typename Real>
std::string FormatAsJava(Real value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  std::array<char, 64> buffer;
  const auto spell = [&](auto... format) {
    return std::string(
        buffer.data(),
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr);
  };
  if (value == 0 ||
      (std::abs(value) >= static_cast<Real>(1e-3) && std::abs(value) < static_cast<Real>(1e7))) {
    const std::string plain = spell(std::chars_format::fixed);
    return plain.find('.') == std::string::npos ? plain + ".0" : plain;
  }
  std::string text = spell(std::chars_format::scientific);
  // Java always gives two digits, and the nearest two.
  if (text.find('.') == std::string::npos) text = spell(std::chars_format::scientific, 1);
  const size_t mark = text.find('e');
  const size_t digits = text.find_first_not_of("+-0", mark + 1);
  return absl::StrCat(text.substr(0, mark), text[mark + 1] == '-' ? "E-" : "E",
                      text.substr(digits));
}

// `width` is at most 20.
void AppendDigits(int64_t number, size_t width, std::string& out) {
  std::array<char, 20> digits;
  for (size_t i = width; i-- > 0; number /= 10) digits[i] = static_cast<char>('0' + number % 10);
  out.append(digits.data(), width);
}

struct LocalMoment {
  LocalMoment(absl::int128 since_1970, int zone_offset) {
    auto seconds = static_cast<int64_t>(since_1970 / kNanosPerSecond);
    nanos = static_cast<int64_t>(since_1970 - absl::int128(seconds) * kNanosPerSecond);
    if (nanos < 0) {
      nanos += kNanosPerSecond;
      --seconds;
    }
    seconds += zone_offset;
    constexpr int64_t kDay = 86'400;
    // Events come in order, and finding the date is slow.
    thread_local std::pair<int64_t, absl::CivilSecond> last;
    if (last.first != seconds)
      last = {seconds, absl::CivilSecond(1970, 1, 1 + seconds / kDay, 0, 0, seconds % kDay)};
    time = last.second;
  }

  void AppendDate(std::string& out) const {
    const int64_t year = time.year();
    if (year < 0 || year > 9999) out += year < 0 ? '-' : '+';
    AppendDigits(std::abs(year), std::max<size_t>(4, absl::AlphaNum(std::abs(year)).size()), out);
    AppendPart('-', time.month(), out);
    AppendPart('-', time.day(), out);
  }

  void AppendHourAndMinute(std::string& out) const {
    AppendDigits(time.hour(), 2, out);
    AppendPart(':', time.minute(), out);
  }

  static void AppendPart(char before, int number, std::string& out) {
    out += before;
    AppendDigits(number, 2, out);
  }

  absl::CivilSecond time;
  int64_t nanos;
};

}  // namespace

std::string JavaNumber(double value) { return FormatAsJava(value); }
std::string JavaNumber(float value) { return FormatAsJava(value); }

void AppendIsoDuration(absl::int128 nanos, std::string& out) {
  const std::string_view sign = nanos < 0 ? "-" : "";
  const absl::int128 magnitude = nanos < 0 ? -nanos : nanos;
  const auto seconds = static_cast<uint64_t>(magnitude / kNanosPerSecond);
  const auto fraction = static_cast<int64_t>(magnitude % kNanosPerSecond);
  out += "PT";
  if (seconds >= 3600) absl::StrAppend(&out, sign, seconds / 3600, "H");
  if (seconds % 3600 >= 60) absl::StrAppend(&out, sign, seconds % 3600 / 60, "M");
  if (seconds % 60 == 0 && fraction == 0 && seconds != 0) return;
  absl::StrAppend(&out, sign, seconds % 60);
  if (fraction != 0) {
    out += '.';
    AppendDigits(fraction, 9, out);
    out.resize(out.find_last_not_of('0') + 1);
  }
  out += 'S';
}

void AppendIsoTime(absl::int128 nanos_since_1970, int zone_offset, std::string& out) {
  const LocalMoment moment(nanos_since_1970, zone_offset);
  moment.AppendDate(out);
  out += 'T';
  moment.AppendHourAndMinute(out);
  if (moment.time.second() != 0 || moment.nanos != 0)
    LocalMoment::AppendPart(':', moment.time.second(), out);
  if (moment.nanos != 0) {
    out += '.';
    AppendDigits(moment.nanos, 9, out);
    while (out.ends_with("000")) out.resize(out.size() - 3);
  }
  if (zone_offset == 0) {
    out += 'Z';
    return;
  }
  const int distance = std::abs(zone_offset);
  LocalMoment::AppendPart(zone_offset < 0 ? '-' : '+', distance / 3600, out);
  LocalMoment::AppendPart(':', distance / 60 % 60, out);
  if (distance % 60 != 0) LocalMoment::AppendPart(':', distance % 60, out);
}

void AppendClockAndDate(absl::int128 nanos_since_1970, int zone_offset, bool exact,
                        std::string& out) {
  const LocalMoment moment(nanos_since_1970, zone_offset);
  moment.AppendHourAndMinute(out);
  LocalMoment::AppendPart(':', moment.time.second(), out);
  out += '.';
  AppendDigits(exact ? moment.nanos : moment.nanos / 1'000'000, exact ? 9 : 3, out);
  out += " (";
  moment.AppendDate(out);
  out += ')';
}

}  // namespace jfrview
