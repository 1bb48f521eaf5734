#include "parser/format/layout.h"

#include <algorithm>
#include <vector>

namespace jfrview {
namespace {

using Action = SkipStep::Action;

constexpr int kMaxNesting = 32;
constexpr uint32_t kMaxValuesInType = 1 << 16;
constexpr size_t kMaxStepsInMetadata = 1 << 20;

class LayoutCompiler {
 public:
  explicit LayoutCompiler(std::span<Type> types) : types_(types), heights_(types.size()) {}

  Status Compile(Type& type, int depth) {
    if (heights_[type.index] != 0) return OkStatus();
    if (depth > kMaxNesting) return TooDeep(type);
    int height = 1;
    for (Field& field : type.fields) {
      Type& inner = types_[field.type->index];
      // A wrapper is followed even through a pool, so it must not lead back here either.
      if (!field.pooled || type.is_wrapper) {
        RETURN_IF_ERROR(Compile(inner, depth + 1));
        height = std::max(height, heights_[inner.index] + 1);
      }
      // Every value then takes a byte, so the bytes bound the work.
      if (!field.pooled && inner.layout.empty())
        return DataError("field {} of {} has a type with no content", field.name, type.name);
      field.layout = FieldLayout(field);
      RETURN_IF_ERROR(Append(field.layout, type));
    }
    if (height > kMaxNesting) return TooDeep(type);
    if (type.encoding != Encoding::kStruct) type.layout = {PrimitiveStep(type.encoding)};
    heights_[type.index] = height;
    return OkStatus();
  }

 private:
  static Status TooDeep(const Type& type) {
    return DataError("type {} contains itself, or nests more than {} deep", type.name, kMaxNesting);
  }

  static SkipStep PrimitiveStep(Encoding encoding) {
    switch (encoding) {
      case Encoding::kBoolean:
      case Encoding::kByte:
        return {Action::kBytes, 1};
      case Encoding::kFloat:
        return {Action::kBytes, 4};
      case Encoding::kDouble:
        return {Action::kBytes, 8};
      case Encoding::kString:
        return {Action::kString};
      default:
        return {Action::kVarints, 1};
    }
  }

  static Layout FieldLayout(const Field& field) {
    Layout element = field.pooled ? Layout{{Action::kVarints, 1}} : field.type->layout;
    if (!field.array) return element;
    if (element.size() == 1 && element.front().action == Action::kVarints) {
      return {{Action::kVarintArray, element.front().count}};
    }
    return {{Action::kArray, 0, field.type}};
  }

  Status Append(const Layout& steps, Type& type) {
    steps_ += steps.size();
    for (const SkipStep& step : steps) {
      const bool countable = step.action == Action::kVarints || step.action == Action::kBytes;
      if (countable && !type.layout.empty() && type.layout.back().action == step.action) {
        type.layout.back().count += step.count;
      } else {
        type.layout.push_back(step);
      }
      if (type.layout.back().count > kMaxValuesInType || steps_ > kMaxStepsInMetadata) {
        return DataError("type {} expands to too many fields", type.name);
      }
    }
    return OkStatus();
  }

  std::span<Type> types_;
  // How deep each type nests; 0 until it is compiled.
  std::vector<int> heights_;
  size_t steps_ = 0;
};

}  // namespace

Status CompileLayouts(std::span<Type> types) {
  LayoutCompiler compiler(types);
  for (Type& type : types) RETURN_IF_ERROR(compiler.Compile(type, 1));
  return OkStatus();
}

ByteReader AfterValue(const Layout& layout, ByteReader in) { return AfterSteps(layout, in); }

ByteReader AfterArray(const Type& element, ByteReader in) {
  for (uint64_t left = in.Count(); left > 0 && in.ok(); --left) Skip(element.layout, in);
  return in;
}

}  // namespace jfrview
