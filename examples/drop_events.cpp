// Copies a recording without the events of one type.
#include <iostream>

#include <jfrview/reader.h>

namespace jfr = jfrview::jfr;

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: drop_events TYPE SOURCE OUT.jfr");
  const auto recording = jfr::Recording::Open(argv[2]);
  if (!recording.ok()) throw std::runtime_error(recording.error().message);
  const auto notes = recording->Rewrite(argv[3], [&](const jfr::Event& event) {
    return event.type().name == argv[1] ? jfr::Verdict::kDrop : jfr::Verdict::kKeep;
  });
  if (!notes.ok()) throw std::runtime_error(notes.error().message);
  for (const jfr::Note& note : *notes) std::cerr << "Note: " << note.message << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
