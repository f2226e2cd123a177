// Makes a failing launch as plain as it can be. It needs no compiles.
#pragma once

#include "oracle/launch.h"

#include <functional>

namespace addrfuzz {

using LaunchTest = std::function<bool(const Launch &)>;

/// As few work-items as still fail. It fails at present in this lane of this workgroup.
Launch shrinkGrid(Launch launch, Dim3 group, unsigned lane, const LaunchTest &fails);
/// Without the objects, contents and bits that make no difference.
Launch simplifyData(Launch launch, const LaunchTest &fails);

} // namespace addrfuzz
