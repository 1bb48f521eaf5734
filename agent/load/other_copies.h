#pragma once

namespace jfrview {

// Whether the agent already runs in this process from another file. Two paths to one file share
// their state, but two copies do not.
bool IsAnotherCopyLoaded();

}  // namespace jfrview
