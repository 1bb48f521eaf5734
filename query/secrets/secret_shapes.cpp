#include "query/secrets/secret_shapes.h"

#include <algorithm>
#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include "base/lists.h"
#include "query/secrets/secret_cues.h"

namespace jfrview {
namespace {

// After its prefix, a token has at least `least` letters, digits and `signs`.
struct TokenShape {
  std::string_view prefix;
  size_t least = 0;
  std::string_view signs;
  // The prefix is part of a URL, and no secret.
  bool keeps_prefix = false;
};
constexpr TokenShape kTokenShapes[] = {{"eyJ", 20, "-_.="},  // A JWT, or other JSON in Base64
                                       {"AKIA", 16, ""},     // AWS
                                       {"ASIA", 16, ""},
                                       {"ghp_", 30, ""},  // GitHub
                                       {"gho_", 30, ""},
                                       {"ghu_", 30, ""},
                                       {"ghs_", 30, "-_."},
                                       {"ghr_", 30, ""},
                                       {"github_pat_", 30, "_"},
                                       {"glpat-", 20, "-_."},  // GitLab
                                       {"glrt-", 20, "-_."},
                                       {"xoxa-", 10, "-"},  // Slack
                                       {"xoxb-", 10, "-"},
                                       {"xoxp-", 10, "-"},
                                       {"xoxr-", 10, "-"},
                                       {"xoxs-", 10, "-"},
                                       {"xapp-", 20, "-"},
                                       {"hooks.slack.com/services/", 20, "/", true},
                                       {"sk_live_", 16, ""},  // Stripe
                                       {"sk_test_", 16, ""},
                                       {"rk_live_", 16, ""},
                                       {"rk_test_", 16, ""},
                                       {"whsec_", 24, "+/="},
                                       {"AIza", 35, "-_"},  // Google
                                       {"ya29.", 20, "-_."},
                                       {"GOCSPX-", 20, "-_"},
                                       {"sk-", 32, "-_"},        // OpenAI and Anthropic
                                       {"hf_", 30, ""},          // Hugging Face
                                       {"npm_", 36, ""},         // npm
                                       {"pypi-", 50, "-_"},      // PyPI
                                       {"dckr_pat_", 20, "-_"},  // Docker Hub
                                       {"SG.", 60, "-_."},       // SendGrid
                                       {"hvs.", 24, "-_"},       // Vault
                                       {"dop_v1_", 60, ""},      // DigitalOcean
                                       {"shpat_", 32, ""},       // Shopify
                                       {"glsa_", 32, "_"},       // Grafana
                                       {"AGE-SECRET-KEY-", 50, ""}};

constexpr std::string_view kPemBegin = "BEGIN ";
constexpr std::string_view kBearer = "Bearer ";
constexpr std::string_view kBasic = "Basic ";
constexpr std::string_view kTokenSigns = "-_.~+/=";
// No more of a word is looked at before it is known to be a secret, which keeps the time linear.
constexpr size_t kTokenSample = 64;

std::string_view RunAtStart(std::string_view text, std::string_view signs) {
  const auto end = std::ranges::find_if_not(
      text, [&](char c) { return absl::ascii_isalnum(c) || absl::StrContains(signs, c); });
  return {text.begin(), end};
}

// Names that people make up have short words, or words of one case.
bool LooksGenerated(std::string_view run) {
  size_t changes = 0;
  for (size_t i = 1; i < run.size(); ++i) {
    if (!absl::ascii_isalnum(run[i - 1]) || !absl::ascii_isalnum(run[i])) continue;
    changes += absl::ascii_isdigit(run[i - 1]) != absl::ascii_isdigit(run[i]) ||
               absl::ascii_isupper(run[i - 1]) != absl::ascii_isupper(run[i]);
  }
  return changes >= 2;
}

// This and the next three give a stretch of `text`, which starts with a word.
Stretch PrefixedToken(std::string_view text) {
  for (const TokenShape& shape : kTokenShapes) {
    if (text[0] != shape.prefix[0] || !text.starts_with(shape.prefix)) continue;
    const std::string_view rest = text.substr(shape.prefix.size());
    const std::string_view sample = RunAtStart(rest.substr(0, kTokenSample), shape.signs);
    if (sample.size() < shape.least) continue;
    // With such signs it could be the name of a thread or a host.
    if (absl::StrContains(shape.signs, '-') && !LooksGenerated(sample)) continue;
    std::string_view token = RunAtStart(rest, shape.signs);
    if (token.ends_with('.')) token.remove_suffix(1);
    return {shape.keeps_prefix ? shape.prefix.size() : 0, shape.prefix.size() + token.size()};
  }
  return {};
}

Stretch PrivateKeyInPem(std::string_view text) {
  constexpr std::string_view kDashes = "-----";
  if (!text.starts_with(kPemBegin)) return {};
  const size_t dashes = text.substr(0, kTokenSample).find(kDashes);
  if (dashes == std::string_view::npos || !absl::StrContains(text.substr(0, dashes), "PRIVATE KEY"))
    return {};
  const size_t begin = dashes + kDashes.size();
  return {begin, std::min(text.find("-----END", begin), text.size())};
}

Stretch BearerToken(std::string_view text) {
  constexpr std::string_view kProse[] = {
      "token",  "tokens", "auth",  "authentication", "authorization", "scheme",
      "header", "prefix", "realm", "error",          "scope",         "is",
      "of",     "or",     "and"};
  if (!absl::StartsWithIgnoreCase(text, kBearer)) return {};
  const std::string_view rest = text.substr(kBearer.size());
  const std::string_view token = RunAtStart(rest, "-_.~+/=%:|");
  const bool is_prose = IsIn(kProse, absl::AsciiStrToLower(RunAtStart(token, "")));
  if ((is_prose || !text.starts_with(kBearer)) && !StartsOpaque(rest)) return {};
  return {kBearer.size(), kBearer.size() + token.size()};
}

// "user:password" in Base64.
Stretch BasicCredentials(std::string_view text) {
  if (!absl::StartsWithIgnoreCase(text, kBasic)) return {};
  const std::string_view encoded = RunAtStart(text.substr(kBasic.size()), "+/=");
  std::string plain;
  if (!absl::Base64Unescape(encoded, &plain)) return {};
  const size_t colon = plain.find(':');
  if (colon == std::string::npos ||
      !std::ranges::all_of(plain.substr(0, colon), absl::ascii_isprint))
    return {};
  return {kBasic.size(), kBasic.size() + encoded.size()};
}

}  // namespace

bool StartsOpaque(std::string_view text) {
  constexpr size_t kShortest = 8;
  const std::string_view run = RunAtStart(text.substr(0, kTokenSample), kTokenSigns);
  return run.size() >= kShortest && std::ranges::any_of(run, absl::ascii_isdigit) &&
         LooksGenerated(run);
}

void FindSecretsByShape(std::string_view text, std::vector<Stretch>& secrets) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (!absl::ascii_isalnum(text[at])) continue;
    const std::string_view rest = text.substr(at);
    if ((CuesIn(rest.substr(0, kCueLength)) & kShapeCue) != 0) {
      for (const auto find : {PrefixedToken, PrivateKeyInPem, BearerToken, BasicCredentials}) {
        const Stretch secret = find(rest);
        if (secret.empty()) continue;
        secrets.push_back({at + secret.begin, at + secret.end});
        at += secret.end - 1;
        break;
      }
    }
    while (at + 1 < text.size() && absl::ascii_isalnum(text[at + 1])) ++at;
  }
}

void ForEachShapeCue(absl::FunctionRef<void(std::string_view)> add) {
  for (const TokenShape& shape : kTokenShapes) add(shape.prefix);
  for (const std::string_view start : {kPemBegin, kBearer, kBasic}) add(start);
}

}  // namespace jfrview
