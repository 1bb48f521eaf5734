#include "views/run/make_profile.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/strip.h>

#include "base/lists.h"
#include "base/text.h"
#include "query/values/java_names.h"
#include "query/waits/find_own_code.h"
#include "views/request/request_window.h"

namespace jfrview {
namespace {

class ProfileBuilder {
 public:
  explicit ProfileBuilder(Profile& profile) : profile_(profile) {}

  // The columns of a flame view are the stack, whether it was cut, and its weight.
  // Its rows are freed as they are added.
  Status Add(Sheet& sheet, size_t side, const Budget& budget) {
    Table& table = sheet.table;
    if (sheet.empty()) return OkStatus();
    profile_.has_steps =
        table.columns.size() == 4 && table.columns.back().type.kind == Kind::kTimestamp;
    if ((table.columns.size() != 3 && !profile_.has_steps) || table.columns[2].type.is_textual())
      return UsageError(
          "the view {} must give a stack trace, whether it is truncated, and a weight", sheet.name);
    profile_.weight_type = table.columns[2].type;
    const Kind kind = table.columns.front().type.kind;
    profile_.is_table = profile_.has_steps && kind != Kind::kStackTrace && kind != Kind::kList;
    for (size_t row = 0; row < table.shown; ++row) {
      RETURN_IF_ERROR(budget.CheckSometimes(row));
      const std::vector<Value> values = std::exchange(table.rows[row], {});
      Profile::Stack& stack = stacks_[FramesOf(values, sheet)];
      const Observation seen{values[2].real(), static_cast<double>(table.activity[row].events)};
      stack.seen[side].Add(seen);
      if (profile_.has_steps && side == Profile::kAfter)
        stack.steps.emplace_back(values[3].integer(), seen);
    }
    return OkStatus();
  }

  void Finish(size_t limit) {
    std::vector<Profile::Stack>& stacks = profile_.stacks;
    for (auto at = stacks_.begin(); at != stacks_.end();) {
      auto node = stacks_.extract(at++);
      stacks.emplace_back(std::move(node.mapped())).frames = std::move(node.key());
    }
    SortNames();
    const auto weight = [this](const Profile::Stack& stack) {
      return std::max(stack.seen[0].amount / profile_.seconds[0],
                      stack.seen[1].amount / profile_.seconds[1]);
    };
    std::sort(stacks.begin(), stacks.end(), [&](const Profile::Stack& a, const Profile::Stack& b) {
      return weight(a) != weight(b) ? weight(a) > weight(b) : a.frames < b.frames;
    });
    if (stacks.size() <= limit) return;
    Profile::Stack others{{PlaceOf("[other stacks]")}};
    for (const Profile::Stack& stack : std::span(stacks).subspan(limit)) {
      for (size_t side = 0; side < 2; ++side) others.seen[side].Add(stack.seen[side]);
    }
    profile_.notes.push_back(
        {NoteCode::kLimit,
         fmt::format("Only the {} heaviest of {} stacks are shown separately. The rest are added "
                     "up as [other stacks]. Use limit=0 to show them all.",
                     limit, stacks.size())});
    stacks.resize(limit);
    stacks.push_back(std::move(others));
  }

 private:
  std::vector<uint32_t> FramesOf(const std::vector<Value>& row, const Sheet& sheet) {
    if (profile_.is_table) {
      return {PlaceOf(row[0].is_null() ? sheet.styles.front().missing
                                       : Printable(StableName(row[0].text())))};
    }
    const Items methods = row[0].items();
    std::vector<uint32_t> frames;
    frames.reserve(methods.size() + 1);
    if (methods.empty()) frames.push_back(PlaceOf("[no stack trace]"));
    if (row[1].is_true()) frames.push_back(PlaceOf("[truncated]"));
    for (size_t i = methods.size(); i-- > 0;)
      frames.push_back(PlaceOfMethod(methods[i], methods.code(i)));
    return frames;
  }

  // The rows came in no order, so only the names can break ties.
  void SortNames() {
    std::vector<uint32_t> sorted_place(profile_.names.size());
    std::ranges::sort(profile_.names);
    for (uint32_t i = 0; i < profile_.names.size(); ++i)
      sorted_place[std::exchange(places_[profile_.names[i]], i)] = i;
    for (Profile::Stack& stack : profile_.stacks) {
      for (uint32_t& frame : stack.frames) frame = sorted_place[frame];
    }
  }

  uint32_t PlaceOf(std::string name) {
    const auto [place, is_new] = places_.try_emplace(name, profile_.names.size());
    if (is_new) profile_.names.push_back(std::move(name));
    return place->second;
  }

  uint32_t PlaceOfMethod(const Value& method, size_t code) {
    if (code >= by_code_.size()) by_code_.resize(2 * code + 1);
    auto& [known, place] = by_code_[code];
    if (!place || !known.Is(method)) place = PlaceOf(NameOf(known = method));
    return *place;
  }

  static std::string NameOf(const Value& method) {
    // A native function has no brief form, and its name can hold any bracket.
    std::string_view name = method.brief();
    for (const std::string_view parameters : {"(...)", "()"})
      absl::ConsumeSuffix(&name, parameters);
    return name.empty() ? "[unknown]" : Printable(StableName(name));
  }

  Profile& profile_;
  absl::flat_hash_map<std::string, uint32_t> places_;
  // By a frame's code in its stack trace.
  std::vector<std::pair<Value, std::optional<uint32_t>>> by_code_;
  absl::flat_hash_map<std::vector<uint32_t>, Profile::Stack> stacks_;
};

StatusOr<Profile> ProfileOf(Readings& readings, size_t place, const Request& request,
                            const Budget& budget) {
  Sheet& sheet = readings.main.sheets[place];
  Profile profile{.type = request.flame_type.value_or("cpu"),
                  .title = Printable(sheet.title),
                  .weight_type = {Kind::kNumber},
                  .is_comparison = readings.before.has_value(),
                  .span = readings.main.span,
                  .notes = sheet.notes};
  AddAll(profile.notes, readings.main.notes);
  for (const auto& [option, glob] :
       {std::pair("thread", request.thread), std::pair("stack", request.stack)}) {
    if (!glob.empty())
      profile.notes.push_back(
          {NoteCode::kFiltered,
           fmt::format("Only the events that match {}={} are included.", option, glob)});
  }
  MakePrintable(profile.notes);
  ProfileBuilder builder(profile);
  RETURN_IF_ERROR(builder.Add(sheet, Profile::kAfter, budget));
  if (readings.before) {
    profile.seconds = {readings.before->seconds, readings.main.seconds};
    RETURN_IF_ERROR(builder.Add(readings.before->sheets[place], Profile::kBefore, budget));
  }
  builder.Finish(request.limit.value_or(0) != 0 ? *request.limit : SIZE_MAX);
  return profile;
}

}  // namespace

StatusOr<std::vector<Profile>> MakeProfiles(const Question& question, const Source& source,
                                            Resources resources) {
  Question whole = question;
  whole.request.limit = 0;
  resources.needs_order = false;
  ASSIGN_OR_RETURN(Readings readings, ReadSheets(whole, source, resources));
  std::vector<Profile> profiles;
  for (size_t place = 0; place < question.views.size(); ++place) {
    ASSIGN_OR_RETURN(profiles.emplace_back(),
                     ProfileOf(readings, place, question.request, resources.budget));
  }
  return profiles;
}

StatusOr<Profile> MakeProfile(const Question& question, const Source& source, Resources resources) {
  ASSIGN_OR_RETURN(std::vector<Profile> profiles, MakeProfiles(question, source, resources));
  return std::move(profiles.front());
}

StatusOr<OwnCode> OwnCodeOf(const Request& request, const Source& source, Budget& budget) {
  if (request.app) return *request.app;
  ASSIGN_OR_RETURN(const WindowLimits limits,
                   LimitsOfView(request, source.recording, {source.live_now, source.zone}));
  return FindOwnCode(source.recording, ChooseWindow(source.recording.chunks, limits),
                     source.samples, budget);
}

}  // namespace jfrview
