#include "query/exec/event_columns.h"

#include <array>

#include "base/arena.h"
#include "base/code_table.h"

namespace jfrview {

static_assert(EventBatch::kCapacity == kBatchRows);

// For a field with keys or strings, or for the method of one frame of a stack trace.
class EventColumns::Keys final : public KeyColumn {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the array is written before use.
  Keys(EventColumns& owner, const Field& field, std::optional<BoundPath::PickedMethod> method)
      : owner_(owner), field_(field), method_(method) {}

  bool Is(const Field& field, const std::optional<BoundPath::PickedMethod>& method) const {
    return &field == &field_ && method == method_;
  }
  void Forget() { has_usual_rows_ = false; }
  const uint32_t* codes() const { return codes_.data(); }

  const uint32_t* CodesOf(Rows rows) override {
    if (has_usual_rows_) return codes_.data();
    has_usual_rows_ =
        rows.data() == owner_.usual_rows_.data() && rows.size() == owner_.usual_rows_.size();
    if (method_) {
      FindMethods(rows, *method_);
    } else if (field_.pooled) {
      FindKeys(rows);
    } else {
      FindStrings(rows);
    }
    return codes_.data();
  }

  size_t size() const override {
    if (method_) return size_t{owner_.decoder_.frames().frames().method_count()} + 1;
    return field_.pooled ? keys_.size() : strings_.size();
  }

 private:
  void FindKeys(Rows rows) {
    const uint64_t* keys = owner_.batch_.VarintsOf(field_);
    if (keys_.is_large() || rows.size() < recent_.size()) {
      for (size_t i = 0; keys_.is_large() && i < rows.size(); ++i) keys_.Prefetch(keys[rows[i]]);
      for (const uint16_t row : rows) codes_[row] = keys_.CodeOf(keys[row]);
      return;
    }
    // Threads and classes are few, and numbered one after the other.
    if (!std::exchange(has_recent_, true))
      recent_.fill({keys[rows[0]], keys_.CodeOf(keys[rows[0]])});
    for (const uint16_t row : rows) {
      auto& [key, code] = recent_[keys[row] % recent_.size()];
      if (key != keys[row]) [[unlikely]]
        code = keys_.CodeOf(key = keys[row]);
      codes_[row] = code;
    }
  }

  void FindMethods(Rows rows, BoundPath::PickedMethod method) {
    std::array<uint64_t, kBatchRows> traces;
    std::array<uint32_t, kBatchRows> methods;
    const uint64_t* keys = owner_.batch_.VarintsOf(field_);
    for (size_t i = 0; i < rows.size(); ++i) traces[i] = keys[rows[i]];
    owner_.decoder_.frames().FindMethods(method.pick, *field_.type, {traces.data(), rows.size()},
                                         *method.frames, methods.data());
    for (size_t i = 0; i < rows.size(); ++i) codes_[rows[i]] = methods[i];
  }

  // By their stored bytes, be those a key or the text.
  void FindStrings(Rows rows) {
    std::array<uint64_t, kBatchRows> hashes;
    const EventBatch& batch = owner_.batch_;
    for (size_t i = 0; i < rows.size(); ++i) {
      hashes[i] = absl::HashOf(batch.BytesOf(field_, rows[i]));
      string_codes_.Prefetch(hashes[i]);
    }
    // Among many strings, each step of a lookup is a cache miss.
    for (int step = 0; step < 2 && string_codes_.is_large(); ++step) {
      for (size_t i = 0; i < rows.size(); ++i) {
        const uint32_t code = string_codes_.Guess(hashes[i]);
        if (code == CodeTable::kNone) continue;
        __builtin_prefetch(&strings_[code]);
        if (step == 0) continue;
        __builtin_prefetch(strings_[code].data());
        __builtin_prefetch(&strings_[code].back());
      }
    }
    for (size_t i = 0; i < rows.size(); ++i) {
      const std::string_view bytes = batch.BytesOf(field_, rows[i]);
      uint32_t code =
          string_codes_.Find(hashes[i], [&](uint32_t one) { return strings_[one] == bytes; });
      if (code == CodeTable::kNone) {
        char* copy = reinterpret_cast<char*>(copies_.Allocate(bytes.size()));
        strings_.emplace_back(copy, bytes.copy(copy, bytes.size()));
        code = string_codes_.Add(hashes[i]);
      }
      codes_[rows[i]] = code;
    }
  }

  EventColumns& owner_;
  const Field& field_;
  const std::optional<BoundPath::PickedMethod> method_;
  KeyCodes keys_;
  std::array<std::pair<uint64_t, uint32_t>, 64> recent_;
  bool has_recent_ = false;
  CodeTable string_codes_;
  std::vector<std::string_view> strings_;
  Arena copies_;
  bool has_usual_rows_ = false;
  std::array<uint32_t, kBatchRows> codes_;
};

namespace {

// By make(row).
template <typename Make>
std::unique_ptr<Node> MakingNode(Make make) {
  class Maker final : public Node {
   public:
    explicit Maker(Make one) : make_(std::move(one)) {}
    Vector Evaluate(Rows rows) override {
      return out_.Making(rows.size(), [&](size_t i) { return make_(rows[i]); });
    }

   private:
    Make make_;
    VectorBuilder out_;
  };
  return std::make_unique<Maker>(std::move(make));
}

// For a field that is an int or a long, or without one for the end time.
class IntegerReader final : public Node {
 public:
  IntegerReader(const BoundPath& path, EventBatch& batch)
      : path_(path),
        location_(batch.chunk().location()),
        column_(path.is_end_time() ? reinterpret_cast<const uint64_t*>(batch.times())
                                   : batch.VarintsOf(*path.root())),
        plain_(path.is_end_time() ? BoundPath::PlainRange{INT64_MAX} : path.PlainIn(location_)) {}

  Vector Evaluate(Rows rows) override {
    int64_t* out = out_.Integers(rows.size());
    const uint64_t* const column = column_;
    const auto [plain_below, shift] = plain_;
    for (size_t i = 0; i < rows.size(); ++i) {
      const uint64_t bits = column[rows[i]];
      out[i] = static_cast<int64_t>(bits + shift);
      if (bits < plain_below) continue;
      const Value value = ValueOf(bits);
      if (!Vector::FitsIntegers(value))
        return out_.Making(rows.size(), [&](size_t j) { return ValueOf(column[rows[j]]); });
      out[i] = Vector::IntegerOf(value);
    }
    return out_.OfIntegers();
  }

 private:
  Value ValueOf(uint64_t bits) const {
    return path_.is_end_time() ? Value::Integer(static_cast<int64_t>(bits))
                               : path_.IntegerOf(bits, location_);
  }

  const BoundPath& path_;
  const ChunkLocation& location_;
  const uint64_t* column_;
  BoundPath::PlainRange plain_;
  VectorBuilder out_;
};

// For a path from the key of a stack trace, which it fetches ahead.
class TraceReader final : public Node {
 public:
  TraceReader(const BoundPath& path, size_t max_frames, EventBatch& batch, Decoder& decoder)
      : path_(path), max_frames_(max_frames), batch_(batch), decoder_(decoder) {}

  Vector Evaluate(Rows rows) override {
    constexpr size_t kAtOnce = 32;
    const Field& root = *path_.root();
    std::array<uint64_t, kBatchRows> keys;
    for (size_t i = 0; i < rows.size(); ++i) keys[i] = batch_.VarintsOf(root)[rows[i]];
    Chunk& chunk = batch_.chunk();
    return out_.Making(rows.size(), [&](size_t i) {
      if (i % kAtOnce == 0)
        chunk.pools().Prefetch(*root.type, {&keys[i], std::min(kAtOnce, rows.size() - i)});
      return path_.is_trace_flag() ? path_.ReadFlagOfTrace(keys[i], chunk)
                                   : path_.ReadOfTrace(keys[i], decoder_, max_frames_);
    });
  }

 private:
  const BoundPath& path_;
  size_t max_frames_;
  EventBatch& batch_;
  Decoder& decoder_;
  VectorBuilder out_;
};

}  // namespace

EventColumns::EventColumns(Chunk& chunk, const Type& type, Decoder& decoder)
    : batch_(chunk, type), decoder_(decoder) {}

EventColumns::~EventColumns() = default;

Rows EventColumns::Decode() {
  for (const std::unique_ptr<Keys>& keys : keys_) keys->Forget();
  return usual_rows_ = batch_.Decode();
}

KeyColumn* EventColumns::KeyOf(const BoundPath& path) {
  const Field* root = path.root();
  if (!path.is_from_root() || root->array || path.is_trace_flag() ||
      (!root->pooled && root->type->encoding != Encoding::kString))
    return nullptr;
  const std::optional<BoundPath::PickedMethod> method = path.picked_method();
  for (const std::unique_ptr<Keys>& keys : keys_) {
    if (keys->Is(*root, method)) return keys.get();
  }
  return keys_.emplace_back(std::make_unique<Keys>(*this, *root, method)).get();
}

EventSource::EventSource(const Plan& plan, EventColumns& columns) : plan_(plan), columns_(columns) {
  EventBatch& batch = columns.batch_;
  times = batch.times();
  places = batch.places();
  paths_.reserve(plan.inputs.size());
  for (const Plan::Input& input : plan.inputs) {
    std::optional<BoundPath>& path = paths_.emplace_back();
    if (!BoundPath::MayBind(batch.type(), input.path)) continue;
    StatusOr<BoundPath> bound = BoundPath::Bind(batch.type(), input.path);
    if (!bound.ok() || !bound->Fits(input.type)) continue;
    for (const Field* field : bound->needed_fields()) {
      if (field != nullptr) batch.Need(*field);
    }
    if (bound->type().unit == Unit::kCallPath) columns.decoder_.frames().ExpectPaths();
    path = *std::move(bound);
  }
}

std::optional<Value> EventSource::ConstantOf(size_t slot) {
  const std::optional<BoundPath>& path = paths_[slot];
  if (!path) return Value();
  if (!path->is_constant()) return std::nullopt;
  return path->ConstantIn(columns_.batch_.chunk());
}

KeyColumn* EventSource::KeyOf(size_t slot) {
  const std::optional<BoundPath>& path = paths_[slot];
  return path ? columns_.KeyOf(*path) : nullptr;
}

std::unique_ptr<Node> EventSource::ReaderOf(size_t slot) {
  const std::optional<BoundPath>& bound = paths_[slot];
  if (!bound) return MakingNode([](size_t /*row*/) { return Value(); });
  const BoundPath& path = *bound;
  const Plan::Input& input = plan_.inputs[slot];
  EventBatch& batch = columns_.batch_;
  Decoder& decoder = columns_.decoder_;
  const bool spells_flag = input.type.kind == Kind::kMixed && path.type().kind == Kind::kBoolean;
  if (path.is_plain_integer() || path.is_end_time())
    return std::make_unique<IntegerReader>(path, batch);
  if (path.is_whole_trace() || (path.is_trace_flag() && !spells_flag))
    return std::make_unique<TraceReader>(path, input.max_frames, batch, decoder);
  // Such a reader is asked only for rows whose codes were just computed.
  if (path.picked_method() && !spells_flag) {
    const auto* keys = static_cast<const EventColumns::Keys*>(columns_.KeyOf(path));
    return MakingNode([&path, &decoder, keys](size_t row) {
      const uint32_t code = keys->codes()[row];
      return code != 0 ? path.ReadOfMethod(code - 1, decoder) : Value();
    });
  }
  return MakingNode([&path, &batch, &decoder, &input, spells_flag](size_t row) {
    Value value = path.Read(batch.ReaderAt(row), decoder, input.max_frames);
    return spells_flag ? Value::Text(value.is_true() ? "true" : "false") : value;
  });
}

}  // namespace jfrview
