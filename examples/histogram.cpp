// Counts the methods at the top of the execution samples, and prints the ten commonest.
#include <algorithm>
#include <iostream>
#include <unordered_map>

#include <jfrview/reader.h>

namespace jfr = jfrview::jfr;

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: histogram SOURCE");
  const auto recording = jfr::Recording::Open(argv[1]);
  if (!recording.ok()) throw std::runtime_error(recording.error().message);
  const auto top = recording->Bind<jfr::Method>("jdk.ExecutionSample", "stackTrace.topFrame");
  if (!top.ok()) throw std::runtime_error(top.error().message);

  std::unordered_map<jfr::Method, long> counts;
  jfr::Events samples = recording->Read("jdk.ExecutionSample");
  for (const jfr::Event& sample : samples) {
    if (const jfr::Method* method = sample.Get(*top)) ++counts[*method];
  }

  std::vector<std::pair<long, std::string>> rows;
  rows.reserve(counts.size());
  for (const auto& [method, count] : counts)
    rows.emplace_back(count, method.class_name() + "." + method.name() + method.descriptor());
  std::ranges::sort(rows, std::greater());
  rows.resize(std::min<size_t>(rows.size(), 10));
  for (const auto& [count, name] : rows) std::cout << count << ' ' << name << '\n';
  for (const jfr::Note& note : samples.notes()) std::cerr << "Note: " << note.message << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
