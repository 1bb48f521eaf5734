#include "query/secrets/secrets.h"

#include <algorithm>

#include "query/secrets/secret_cues.h"
#include "query/secrets/secret_names.h"
#include "query/secrets/secret_programs.h"
#include "query/secrets/secret_shapes.h"
#include "query/secrets/secret_syntax.h"
#include "query/secrets/unescaped.h"

namespace jfrview {
namespace {

// As in a URL that is a parameter of a URL that is a parameter.
constexpr int kDeepestEscaping = 3;

void CollectSecrets(std::string_view text, int depth, std::vector<Stretch>& secrets) {
  const Cues cues = CuesIn(text);
  if ((cues & (kNameCue | kSyntaxCue)) != 0) {
    FindSecretsBySyntax(text, secrets);
  } else if ((cues & kUrlCue) != 0) {
    FindSecretsInUrls(text, secrets);
  }
  if ((cues & kShapeCue) != 0) FindSecretsByShape(text, secrets);
  if ((cues & kProgramCue) != 0) FindSecretsByProgram(text, secrets);
  if ((cues & kEscapeCue) == 0 || depth == kDeepestEscaping) return;
  const Unescaped plain(text);
  if (!plain.differs()) return;
  std::vector<Stretch> found;
  CollectSecrets(plain.text(), depth + 1, found);
  for (const Stretch secret : found)
    secrets.push_back({plain.PlaceInSource(secret.begin), plain.PlaceInSource(secret.end)});
}

Suspicion SuspicionOfField(const Type& owner, const Field& field) {
  if (owner.name.starts_with("jdk.") || field.ValueType().encoding != Encoding::kString)
    return Suspicion::kNothing;
  return SuspicionOf(field.name);
}

}  // namespace

const Field* NamingField(const Type& event, const Field& field) {
  return field.name == "value" ? event.FindField("key") : nullptr;
}

bool IsSecretSetting(std::string_view name, std::string_view value) {
  const Suspicion suspicion = SuspicionOfSetting(name);
  return suspicion != Suspicion::kNothing && !IsHarmless(name, suspicion, value);
}

bool IsSecretField(const Type& owner, const Field& field) {
  return SuspicionOfField(owner, field) == Suspicion::kStrong;
}

bool MayBeSecretField(const Type& owner, const Field& field) {
  return SuspicionOfField(owner, field) != Suspicion::kNothing;
}

bool MayHoldSecrets(std::string_view text) { return CuesIn(text) != 0; }

std::vector<Stretch> FindSecrets(std::string_view text) {
  std::vector<Stretch> secrets;
  CollectSecrets(text, 0, secrets);
  if (secrets.size() < 2) return secrets;
  std::ranges::sort(secrets, {}, &Stretch::begin);
  size_t last = 0;
  for (const Stretch next : secrets) {
    if (next.begin > secrets[last].end) secrets[++last] = next;
    secrets[last].end = std::max(secrets[last].end, next.end);
  }
  secrets.resize(last + 1);
  return secrets;
}

void MaskSecrets(std::string& text) {
  std::string masked;
  size_t copied = 0;
  for (const Stretch& secret : FindSecrets(text)) {
    masked.append(text, copied, secret.begin - copied).append(kMask);
    copied = secret.end;
  }
  if (copied != 0) text = std::move(masked.append(text, copied));
}

}  // namespace jfrview
