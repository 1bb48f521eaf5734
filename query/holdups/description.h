// A holdup in words.
#pragma once

#include "query/holdups/causes.h"
#include "query/holdups/stopped_work.h"

namespace jfrview {

// Whole sentences.
std::string Describe(const Holdup& holdup);
std::string Describe(const StoppedWork& work);

// As in "a connection of HikariPool", or "127.0.0.1:5432". Empty if it waits for nothing.
std::string ResourceOf(const Party& party);

}  // namespace jfrview
